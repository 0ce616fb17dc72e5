# A static network, trained at test time on graphs from the search of TACTIC+. For the study shift_repair.
_target_: PosteriorTactic
search:
  _target_: Search
adaptation:
  _target_: Adaptation
  graphs: ${refine.graphs}
  noise: residuals
  training: ${train}
backbone: ${backbone}
init: ${init}
max_rows: ${generate.max_rows}
