_target_: tactic.parts.Chebyshev
degree: 4
strength: 1.2
interaction: 0.5
noise_scale: [0.2, 2.5]
