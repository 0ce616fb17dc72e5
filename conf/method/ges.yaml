_target_: GES
penalty: 0.5
