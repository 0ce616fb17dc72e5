_target_: tactic.methods.baselines.gcastle.GCastle
algorithm: NotearsNonlinear
options: {}  # gCastle's own arguments, as in +method.options.NAME=VALUE
