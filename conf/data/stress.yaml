# Development half: post_nonlinear, neural, threshold, limiting.
# Sealed half: multiplicative, entangled, periodic, switching.
_target_: tactic.parts.Stress
family: post_nonlinear
d: 10
n: 200
edges_per_node: 2
