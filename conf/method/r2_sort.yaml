_target_: tactic.parts.SortRegress
by: r2
