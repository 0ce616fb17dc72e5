# @package _global_
# TACTIC from our stand-in for scm-v0, a pair network that has seen RFF mechanisms alone. The answer is the
# network's own, so that it can be compared with the same network before test-time training.
defaults:
  - override /method: tactic
  - override /backbone: pair

init: stand_in
generate:
  noise: unit
train:
  steps: 50
  learning_rate: 0.0003
method:
  frequency_weight: 0
