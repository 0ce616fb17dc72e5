# The stand-in for scm-v0, with backbone=pair. It knows RFF alone, so linear and Chebyshev mechanisms are shifts.
defaults: [warm_start, _self_]

mechanisms:
  - {_target_: tactic.parts.RandomFourier}
tables: [100, 600, 15]
training: {steps: 2500, batch: 12, learning_rate: 0.003}
