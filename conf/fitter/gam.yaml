# pyGAM's default model, in closed form.
_target_: Gam
splines: 20
smoothing: 0.6
