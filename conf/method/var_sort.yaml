_target_: tactic.parts.SortRegress
by: variance
