_target_: tactic.parts.GCastle
algorithm: PC
options: {}  # gCastle's own arguments, as in +method.options.NAME=VALUE
