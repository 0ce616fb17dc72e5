_target_: tactic.parts.Pair
width: 64
depth: 5
