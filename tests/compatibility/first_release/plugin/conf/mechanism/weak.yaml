_target_: tactic.data.mechanisms.linear.Linear
weight: [0.5, 1.0]
