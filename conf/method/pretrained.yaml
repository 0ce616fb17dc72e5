# A checkpoint as it is, with no training at test time.
_target_: tactic.methods.pretrained.Pretrained
backbone: ${backbone}
init: ${init}
max_rows: ${generate.max_rows}
