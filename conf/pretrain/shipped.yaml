# The recipe of the weights in the package. `sizes` says how often each number of columns occurs.
_target_: tactic.methods.plus.recipe.Recipe
prior:
  _target_: tactic.methods.plus.recipe.Lesson
  tables: 64000
  sizes: {2: 50, 3: 50, 5: 100, 7: 120, 10: 515, 14: 86, 20: 60, 32: 15, 56: 4}
  width: 64
  depth: 5
  training: {_target_: tactic.learning.training.Training, steps: 15000, batch: 20, learning_rate: 0.004}
combiner:
  _target_: tactic.methods.plus.recipe.Lesson
  tables: 10000
  sizes: {2: 100, 4: 150, 7: 170, 10: 470, 18: 95, 40: 15}
  width: 32
  depth: 3
  training: {_target_: tactic.learning.training.Training, steps: 2500, batch: 20, learning_rate: 0.003}
blend:
  _target_: tactic.methods.plus.recipe.Lesson
  tables: 400
  sizes: {4: 15, 10: 70, 18: 15}
  width: 8
  depth: 1
  training: {_target_: tactic.learning.training.Training, steps: 200, batch: 20, learning_rate: 0.003}
