# Ours, and the default. `effort` sets how much of it runs.
defaults:
  - _self_
  - override /backbone@_global_.backbone: pair

_target_: tactic.parts.TacticPlus
until: ${effort.until}  # prior | search | adaptation: the last stage that runs
search:
  _target_: tactic.parts.Search
  candidates: ${effort.candidates}
  orders:
    _target_: tactic.parts.OrderSearch
    exact_up_to: ${effort.exact_up_to}
    chains: ${effort.chains}
    sweeps: ${effort.sweeps}
adaptation:
  _target_: tactic.parts.Adaptation
  graphs: ${effort.graphs}
  noise: residuals
  columns: 14
  training:
    _target_: tactic.parts.Training
    steps: 30
    batch: ${effort.batch}
    learning_rate: 0.0003
backbone: ${backbone}
init: ${init}
weights: shipped  # or a folder that `tactic pretrain` wrote
threshold: 0.5  # for a link, whichever way it runs
max_rows: 5000  # that the networks read
serial: auto  # true | false: whether each row depends on those before it
repeats: once  # keep: rows that repeat another count each time
