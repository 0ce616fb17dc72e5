_target_: ErdosRenyi
edges_per_node: 3.0
