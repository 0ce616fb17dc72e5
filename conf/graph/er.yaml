_target_: tactic.parts.ErdosRenyi
edges_per_node: 3.0
