_target_: tactic.parts.Likelihood
