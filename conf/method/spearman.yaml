_target_: tactic.parts.Spearman
threshold: 0.5
