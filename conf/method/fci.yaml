_target_: FCI
alpha: 0.05
