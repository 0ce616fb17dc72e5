_target_: tactic.methods.baselines.ges.GES
penalty: 0.5
