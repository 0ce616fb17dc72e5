# As the stand-in, on Linear_U alone.
defaults: [stand_in, _self_]

mechanisms:
  - {_target_: tactic.parts.LinearMechanism}
noises:
  - {_target_: tactic.parts.Uniform}
tables: [200, 1200, 30]
