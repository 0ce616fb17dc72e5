_target_: tactic.learning.pair.Pair
width: 64
depth: 5
