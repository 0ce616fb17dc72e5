_target_: Laplace
