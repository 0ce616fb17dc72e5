# Test-time training. A backbone with a file in by_backbone/ takes its values from there instead.
defaults:
  - _self_
  - optional by_backbone@_here_: ${backbone}

_target_: tactic.parts.Training
steps: 300
batch: 8
learning_rate: 0.001
