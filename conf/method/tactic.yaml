# The paper's method, as the row "TACTIC (NOTEARS)" of every table runs it. docs/method.md lists where it
# departs from the paper's text, and +experiment=as_written takes those departures back.
defaults:
  - _self_
  - override /backbone@_global_.backbone: deep_avici

_target_: tactic.parts.Tactic
seed_method: ${seed_method}
fitter: ${fitter}
ad: ${ad}
refine: ${refine}
generate: ${generate}
backbone: ${backbone}
train: ${train}
init: ${init}
weighting: equal  # of the training examples, or a part of your own
frequency_weight: 0.5  # the edge frequency's share of the answer's log-odds; 0 is the network alone
