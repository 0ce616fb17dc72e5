# Linear, additive and interacting models, averaged by marginal likelihood.
_target_: tactic.parts.Bayes
