_target_: Mixed
d: 10
n: 500
edges_per_node: 2
