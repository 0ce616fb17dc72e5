_target_: tactic.parts.KnownEffects
family: curved  # or linear_gaussian, linear, interacting, mixed
d: 8
n: 600
edges_per_node: 1.5
questions: 4  # half of them have a directed path from the cause to the outcome
