# @package _global_
# The paper's TACTIC (NOTEARS-s), whose score has no price on edges.
defaults:
  - override /method: tactic

refine:
  sparsity: 0
