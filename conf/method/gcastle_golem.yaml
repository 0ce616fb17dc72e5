_target_: tactic.methods.baselines.gcastle.GCastle
algorithm: GOLEM
options: {}  # gCastle's own arguments, as in +method.options.NAME=VALUE
