_target_: tactic.methods.baselines.cam.CAM
alpha: 0.001
splines: 10
