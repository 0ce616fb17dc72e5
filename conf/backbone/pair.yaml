_target_: Pair
width: 64
depth: 5
