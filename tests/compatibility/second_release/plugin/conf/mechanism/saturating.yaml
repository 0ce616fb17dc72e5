_target_: my_parts.Saturating
height: 2.0
