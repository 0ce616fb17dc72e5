# The last two rounds of backbone=deep_avici. They add RFF mechanisms that bend within the range of their inputs,
# which scm-v0's recipe lacks. Chebyshev mechanisms and uniform noise stay new to it.
defaults: [warm_start, _self_]

mechanisms:
  - {_target_: tactic.parts.LinearMechanism}
  - {_target_: tactic.parts.RandomFourier}
  - {_target_: tactic.parts.RandomFourier, length_scale: [0.7, 3.0], output_scale: [1.5, 5.0]}
tables: [400, 1400, 40]
training: {steps: 11000, batch: 20, learning_rate: 0.002}
start: deep_avici
