_target_: tactic.parts.RandomGraph
edges_per_node: 2.0
