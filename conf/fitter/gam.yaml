# pyGAM's default model, in closed form.
_target_: tactic.parts.Gam
splines: 20
smoothing: 0.6
