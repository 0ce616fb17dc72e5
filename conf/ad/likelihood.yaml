_target_: Likelihood
