_target_: old_parts.AbsoluteError
