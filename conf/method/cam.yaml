_target_: tactic.parts.CAM
alpha: 0.001
splines: 10
