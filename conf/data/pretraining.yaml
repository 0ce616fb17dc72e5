# The distribution that TACTIC+ is pretrained on.
_target_: tactic.parts.Simulator
d: 10
n: null  # null draws the number of rows
preset: pretraining
field: null  # one field, such as apparatus, in place of the preset
distribution: null  # your own copy of tactic/datasets/simulated/pretraining/distribution.yaml
