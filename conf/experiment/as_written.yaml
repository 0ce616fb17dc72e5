# @package _global_
# TACTIC as the paper's text gives it: one chain, N(0, 1) noise, and the network's answer with nothing added.
defaults:
  - override /method: tactic

refine:
  chains: 1
generate:
  noise: unit
method:
  frequency_weight: 0
