_target_: tactic.data.noise.Gaussian
