# Only enough to show that pretraining runs.
_target_: tactic.parts.Recipe
prior:
  _target_: tactic.parts.PretrainingStage
  tables: 4
  columns: [3]
  shares: [1]
  width: 4
  depth: 1
  training: {_target_: tactic.parts.Training, steps: 10, batch: 1, learning_rate: 0.003}
  start: null
  further_members: []
  unread: []
  dropout: 0.0
combiner: ${.prior}
simulator:
  _target_: tactic.parts.Simulator
  preset: pretraining
  distribution: null  # your own copy of tactic/datasets/simulated/pretraining/distribution.yaml
