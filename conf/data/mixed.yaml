_target_: tactic.parts.Mixed
d: 10
n: 500
edges_per_node: 2
