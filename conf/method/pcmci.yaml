# This needs tactic-scl[pcmci], which installs tigramite (GPL-3.0).
_target_: tactic.parts.PCMCI
alpha: 0.01
pc_alpha: 0.2
lags: null  # three, or one on a short series
max_columns: null  # a wider table is refused
