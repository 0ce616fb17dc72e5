# The recipe of the weights in the package. `shares` says how often each number of `columns` occurs.
_target_: tactic.parts.Recipe
prior:
  _target_: tactic.parts.PretrainingStage
  tables: 66000
  columns: [2, 3, 5, 7, 10, 14, 20, 32, 56, 96]
  shares: [40, 30, 100, 140, 320, 190, 120, 50, 16, 4]
  width: 64
  depth: 5
  training: {_target_: tactic.parts.Training, steps: 26000, batch: 20, learning_rate: 0.003}
  start: null
  further_members: [26000]
  unread: ['linear_noise.*']  # statistics that the network does without
  dropout: 0.15  # the share of statistics that is hidden in each example
combiner:
  _target_: tactic.parts.PretrainingStage
  tables: 13000
  columns: [2, 4, 7, 10, 16, 32]
  shares: [70, 130, 200, 440, 135, 25]
  width: 32
  depth: 3
  training: {_target_: tactic.parts.Training, steps: 6000, batch: 20, learning_rate: 0.003}
  start: null
  further_members: [6000]
  unread: ['linear_noise.*']
  dropout: 0.2
simulator:
  _target_: tactic.parts.Simulator
  preset: pretraining
  distribution: null  # your own copy of tactic/datasets/simulated/pretraining/distribution.yaml
