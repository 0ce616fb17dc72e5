_target_: ChiSquarePC
alpha: 0.05
bins: 3  # levels of a continuous column
