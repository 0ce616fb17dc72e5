# A static network, trained at test time on graphs from the search of TACTIC+. For the study shift_repair.
_target_: tactic.parts.PosteriorTactic
search:
  _target_: tactic.parts.Search
adaptation:
  _target_: tactic.parts.Adaptation
  graphs: ${refine.graphs}
  noise: residuals
  training: ${train}
backbone: ${backbone}
init: ${init}
max_rows: ${generate.max_rows}
