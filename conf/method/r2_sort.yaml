_target_: SortRegress
by: r2
