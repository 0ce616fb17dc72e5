# The recipe of the weights in the package. `shares` says how often each number of `columns` occurs.
_target_: tactic.parts.Recipe
prior:
  _target_: tactic.parts.PretrainingStage
  tables: 200000
  columns: [2, 3, 5, 7, 10, 14, 20, 32, 56, 96]
  shares: [40, 30, 100, 140, 320, 190, 120, 50, 16, 4]
  width: 64
  depth: 5
  training: {_target_: tactic.parts.Training, steps: 12000, batch: 80, learning_rate: 0.003}
  start: null
  further_members: [12000, 12000]
  unread: []  # statistics that the network does without, such as 'tail.*'
  dropout: 0.0
combiner:
  _target_: tactic.parts.PretrainingStage
  tables: 60000
  columns: [2, 4, 7, 10, 16, 32]
  shares: [70, 130, 200, 440, 135, 25]
  width: 32
  depth: 3
  training: {_target_: tactic.parts.Training, steps: 4000, batch: 60, learning_rate: 0.003}
  start: null
  further_members: [4000, 4000]
  unread: []
  dropout: 0.0
simulator:
  _target_: tactic.parts.Simulator
  preset: pretraining
  distribution: null  # your own copy of tactic/datasets/simulated/pretraining/distribution.yaml
