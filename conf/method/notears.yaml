_target_: tactic.parts.Notears
l1: 0.1
threshold: 0.3
tolerance: 5.0e-9
time_limit: 120  # seconds, or null
