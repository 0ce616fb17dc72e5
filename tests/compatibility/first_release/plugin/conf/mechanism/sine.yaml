_target_: old_parts.Sine
noise_scale: [0.2, 0.4]
