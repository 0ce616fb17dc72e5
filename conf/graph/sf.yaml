_target_: ScaleFree
edges_per_node: 3
