# The paper's method.
_target_: tactic.parts.Tactic
seed_method: ${seed_method}
fitter: ${fitter}
ad: ${ad}
refine: ${refine}
generate: ${generate}
backbone: ${backbone}
train: ${train}
init: ${init}
