_target_: tactic.parts.Granger
alpha: 0.05
lags: null  # three, or one on a short series
