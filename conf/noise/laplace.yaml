_target_: tactic.parts.Laplace
