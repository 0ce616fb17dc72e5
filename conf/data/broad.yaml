# The tidy part of the pretraining distribution. n: null draws the number of rows.
_target_: tactic.parts.Broad
d: 10
n: null
paper_share: 0.25
