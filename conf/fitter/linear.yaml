_target_: LinearFitter
