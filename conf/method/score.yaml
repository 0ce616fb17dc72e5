_target_: tactic.parts.SCORE
stein_ridge: 0.001
alpha: 0.05
splines: 10
max_rows: 2000
