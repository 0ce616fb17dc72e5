_target_: tactic.methods.baselines.controls.Spearman
threshold: 0.5
