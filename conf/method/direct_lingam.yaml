_target_: tactic.parts.DirectLiNGAM
