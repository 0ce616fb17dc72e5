# A checkpoint as it is, with no training at test time.
_target_: tactic.parts.Pretrained
backbone: ${backbone}
init: ${init}
max_rows: ${generate.max_rows}
