_target_: tactic.parts.ChiSquarePC
alpha: 0.05
bins: 3  # levels of a continuous column
