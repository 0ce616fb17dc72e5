_target_: tactic.parts.RandomFourier
length_scale: [7.0, 10.0]
output_scale: [10.0, 20.0]
features: 100
noise_scale: [0.2, 2.0]
