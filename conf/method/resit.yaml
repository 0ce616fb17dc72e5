_target_: tactic.parts.RESIT
alpha: 0.01
splines: 10
max_rows: 1000
