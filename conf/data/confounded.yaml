_target_: tactic.parts.Confounded
family: null  # linear or a stress family; null draws one for each instance
d: 10
n: 500
hidden: 3
edges_per_node: 1
