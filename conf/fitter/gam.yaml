# pyGAM's default model, in closed form.
_target_: tactic.fitting.gam.Gam
splines: 20
smoothing: 0.6
