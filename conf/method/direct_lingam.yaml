_target_: DirectLiNGAM
