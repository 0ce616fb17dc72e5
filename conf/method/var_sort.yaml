_target_: tactic.methods.baselines.sort_regress.SortRegress
by: variance
