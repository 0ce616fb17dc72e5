_target_: tactic.parts.VarLiNGAM
lags: null  # three, or one on a short series
