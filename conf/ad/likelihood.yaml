_target_: tactic.search.likelihood.Likelihood
