_target_: tactic.methods.baselines.sort_regress.SortRegress
by: r2
