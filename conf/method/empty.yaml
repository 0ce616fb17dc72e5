_target_: tactic.methods.baselines.controls.EmptyGraph
