_target_: tactic.graphs.random.ScaleFree
edges_per_node: 3
