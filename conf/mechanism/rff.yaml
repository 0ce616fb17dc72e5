_target_: tactic.data.mechanisms.rff.RandomFourier
length_scale: [7.0, 10.0]
output_scale: [10.0, 20.0]
features: 100
