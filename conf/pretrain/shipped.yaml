# The recipe of the weights in the package. `shares` says how often each number of `columns` occurs.
_target_: Recipe
prior:
  _target_: PretrainingStage
  tables: 64000
  columns: [2, 3, 5, 7, 10, 14, 20, 32, 56]
  shares: [50, 50, 100, 120, 515, 86, 60, 15, 4]
  width: 64
  depth: 5
  training: {_target_: Training, steps: 15000, batch: 20, learning_rate: 0.004}
combiner:
  _target_: PretrainingStage
  tables: 9000
  columns: [2, 4, 7, 10, 18, 40]
  shares: [100, 150, 170, 470, 95, 15]
  width: 32
  depth: 3
  training: {_target_: Training, steps: 1600, batch: 20, learning_rate: 0.003}
blend:
  _target_: PretrainingStage
  tables: 240
  columns: [4, 10, 18]
  shares: [15, 70, 15]
  width: 8
  depth: 1
  training: {_target_: Training, steps: 200, batch: 20, learning_rate: 0.003}
