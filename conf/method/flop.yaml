_target_: tactic.parts.FLOP
penalty: 2.0
restarts: 0
