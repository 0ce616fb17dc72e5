# The part of the pretraining distribution that is shaped like fields of work. A null `n` draws the number of rows.
_target_: tactic.parts.Domains
d: 10
n: null
