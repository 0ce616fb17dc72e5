_target_: tactic.data.noise.Laplace
