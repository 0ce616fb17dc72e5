_target_: CAM
alpha: 0.001
splines: 10
