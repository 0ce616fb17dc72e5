# As the stand-in, on Chebyshev_G alone.
defaults: [stand_in, _self_]

mechanisms:
  - {_target_: tactic.parts.Chebyshev}
noises:
  - {_target_: tactic.parts.Gaussian}
tables: [200, 1200, 30]
