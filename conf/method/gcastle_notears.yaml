_target_: tactic.parts.GCastle
algorithm: Notears
options: {}  # gCastle's own arguments, as in +method.options.NAME=VALUE
