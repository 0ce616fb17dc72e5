_target_: tactic.graphs.random.ErdosRenyi
edges_per_node: 3.0
