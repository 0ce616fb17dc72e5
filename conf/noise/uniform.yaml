_target_: tactic.parts.Uniform
half_width: 1.0
