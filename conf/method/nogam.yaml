_target_: tactic.parts.NoGAM
stein_ridge: 0.001
ridge: 0.01
gamma: 0.01
folds: 5
alpha: 0.05
splines: 10
max_rows: 2000
