_target_: tactic.parts.GCastle
algorithm: GOLEM
options: {}  # gCastle's own arguments, as in +method.options.NAME=VALUE
