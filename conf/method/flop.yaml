_target_: FLOP
penalty: 2.0
restarts: 0
