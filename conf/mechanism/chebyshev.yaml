_target_: tactic.data.mechanisms.chebyshev.Chebyshev
degree: 4
strength: 1.0
interaction: 0.5
