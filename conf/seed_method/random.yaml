_target_: tactic.methods.baselines.controls.RandomGraph
edges_per_node: 2.0
