# The untidy part of the pretraining distribution. A null `n` draws the number of rows.
_target_: tactic.parts.Untidy
d: 10
n: null
