defaults:
  - /mechanism@mechanism: chebyshev
  - /noise@noise: gaussian
  - _self_

_target_: tactic.parts.ExpertNetwork
name: cancer
n: 200
variant: raw  # or standardised, or internally_standardised
