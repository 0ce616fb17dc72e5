_target_: old_parts.Chain
path: table.csv
