_target_: Spearman
threshold: 0.5
