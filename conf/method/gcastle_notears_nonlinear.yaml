_target_: tactic.parts.GCastle
algorithm: NotearsNonlinear
options: {}  # gCastle's own arguments, as in +method.options.NAME=VALUE
