_target_: old_parts.Correlation
power: 1.0
broken: false
