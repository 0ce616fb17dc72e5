_target_: GIES
penalty: 0.5
