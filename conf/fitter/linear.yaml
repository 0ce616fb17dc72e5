_target_: tactic.fitting.linear.Linear
