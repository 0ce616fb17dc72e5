_target_: tactic.parts.ScaleFree
edges_per_node: 3
