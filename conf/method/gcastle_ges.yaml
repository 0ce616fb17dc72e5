_target_: tactic.parts.GCastle
algorithm: GES
options: {}  # gCastle's own arguments, as in +method.options.NAME=VALUE
