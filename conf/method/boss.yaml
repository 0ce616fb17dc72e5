_target_: tactic.methods.baselines.boss.BOSS
penalty: 1.0
