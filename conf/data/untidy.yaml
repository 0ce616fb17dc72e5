# The untidy part of the pretraining distribution. A null `n` draws the number of rows.
_target_: Untidy
d: 10
n: null
