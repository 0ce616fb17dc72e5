_target_: Same
