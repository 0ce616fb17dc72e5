_target_: MixedSpearman
threshold: 0.5
