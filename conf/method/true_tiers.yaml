# A study that is defined to see the true graph: it tells another method each column's depth in it, as tiers.
# Choose that method as in method@method.inner=tactic_plus.
defaults:
  - /method@inner: tier_regression
  - _self_

_target_: tactic.parts.TrueTiers
exogenous: false  # true also declares the roots exogenous, unless they have a hidden cause
