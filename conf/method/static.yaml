# A network trained once, from scratch, on simulations. `shift` derives them from the test setting.
_target_: tactic.parts.Static
setting:
  _target_: tactic.parts.Synthetic
  graph: ${graph}
  mechanism: ${mechanism}
  noise: ${noise}
  n: 200
  variant: ${oc.select:data.variant,raw}
shift: ${shift}
instances: ${scale.static.instances}
held_out: ${scale.static.held_out}
backbone: ${backbone}
plateau:
  _target_: tactic.parts.Plateau
  batch: ${scale.static.batch}
  learning_rate: ${scale.static.learning_rate}
  muon: ${scale.static.muon}
  patience: 3
  min_gain: 0.005
  drops: 2
  max_epochs: ${scale.static.max_epochs}
seed: 0  # of the training set and the weights, so that all of a sweep's instances share one training
max_rows: 1000
