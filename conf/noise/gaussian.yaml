_target_: Gaussian
