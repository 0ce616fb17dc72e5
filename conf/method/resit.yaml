_target_: RESIT
alpha: 0.01
splines: 10
max_rows: 1000
