_target_: BOSS
penalty: 1.0
