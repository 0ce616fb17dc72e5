_target_: tactic.parts.FCI
alpha: 0.05
