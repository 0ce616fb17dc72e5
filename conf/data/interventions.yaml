_target_: tactic.parts.Interventions
family: linear  # or a stress family
kind: hard  # or soft, or off_target
told: targets  # or environments, or nothing
d: 10
n: 500  # observational rows
rows_each: 60
edges_per_node: 2
