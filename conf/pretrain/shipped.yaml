# The recipe of the weights in the package. `shares` says how often each number of `columns` occurs.
_target_: tactic.parts.Recipe
prior:
  _target_: tactic.parts.PretrainingStage
  tables: 64000
  columns: [2, 3, 5, 7, 10, 14, 20, 32, 56, 96]
  shares: [40, 30, 90, 130, 330, 190, 120, 50, 16, 4]
  width: 64
  depth: 5
  training: {_target_: tactic.parts.Training, steps: 14000, batch: 20, learning_rate: 0.002}
  start: prior
  further_members: [14000, 26000]
combiner:
  _target_: tactic.parts.PretrainingStage
  tables: 20000
  columns: [2, 4, 7, 10, 16, 32]
  shares: [70, 130, 200, 440, 135, 25]
  width: 32
  depth: 3
  training: {_target_: tactic.parts.Training, steps: 8000, batch: 20, learning_rate: 0.002}
  start: combiner
  further_members: [8000, 8000]
blend:
  _target_: tactic.parts.PretrainingStage
  tables: 30
  columns: [10]
  shares: [1]
  width: 8
  depth: 1
  training: {_target_: tactic.parts.Training, steps: 30, batch: 20, learning_rate: 0.003}
