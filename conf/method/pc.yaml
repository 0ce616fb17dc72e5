_target_: PC
alpha: 0.05
