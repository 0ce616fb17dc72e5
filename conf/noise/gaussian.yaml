_target_: tactic.parts.Gaussian
