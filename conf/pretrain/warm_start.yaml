# The checkpoint that `method=tactic` starts from. Like AVICI's scm-v0, it knows linear and RFF mechanisms
# and neither Chebyshev mechanisms nor uniform noise, so two of the paper's three families are new to it.
_target_: tactic.parts.WarmStart
graphs:
  - {_target_: tactic.parts.ErdosRenyi, edges_per_node: 1.0}
  - {_target_: tactic.parts.ErdosRenyi, edges_per_node: 2.0}
  - {_target_: tactic.parts.ErdosRenyi, edges_per_node: 3.0}
  - {_target_: tactic.parts.ScaleFree, edges_per_node: 1}
  - {_target_: tactic.parts.ScaleFree, edges_per_node: 2}
  - {_target_: tactic.parts.ScaleFree, edges_per_node: 3}
mechanisms:
  - {_target_: tactic.parts.LinearMechanism}
  - {_target_: tactic.parts.RandomFourier}
noises:
  - {_target_: tactic.parts.Gaussian}
  - {_target_: tactic.parts.Laplace}
columns: [6, 10, 20]
tables: [300, 700, 50]
rows: 200
training: {_target_: tactic.parts.Training, steps: 18000, batch: 12, learning_rate: 0.005}
