_target_: RandomGraph
edges_per_node: 2.0
