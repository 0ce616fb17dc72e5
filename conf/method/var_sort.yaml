_target_: SortRegress
by: variance
