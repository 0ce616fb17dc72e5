_target_: tactic.methods.baselines.direct_lingam.DirectLiNGAM
