# @package _global_
# The paper's TACTIC (random), whose search starts from a random graph.
defaults:
  - override /method: tactic
  - override /seed_method: random
