_target_: tactic.data.noise.Uniform
half_width: 1.0
