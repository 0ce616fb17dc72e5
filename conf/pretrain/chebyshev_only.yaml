# As the stand-in, on Chebyshev_G alone.
defaults: [stand_in, _self_]

mechanisms:
  - {_target_: Chebyshev}
noises:
  - {_target_: Gaussian}
tables: [200, 1200, 30]
