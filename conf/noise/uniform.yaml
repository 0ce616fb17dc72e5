_target_: Uniform
half_width: 1.0
