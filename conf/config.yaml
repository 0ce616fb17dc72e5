# Later entries win, so a method may choose its own backbone, and scale and effort may resize anything.
defaults:
  - _self_
  - data: synthetic
  - mechanism: rff
  - graph: er
  - noise: gaussian
  - optional backbone: avici
  - optional seed_method: notears
  - optional ad: likelihood
  - optional fitter: gam
  - optional refine: default
  - optional generate: default
  - optional train: default
  - optional method: tactic
  - optional scale: cpu
  - optional effort: default

seed: 0
split: test  # or validation: the stream of instances that `seed` indexes
init: shipped  # the shipped checkpoint of the backbone where there is one; or scratch, or a file

# tactic discover
missing: auto  # or drop, impute, error
bootstrap: 0

# tactic run
store: store  # the folder of finished jobs
study: default  # groups jobs in W&B
out: null  # a folder for one job's output files
timeout: null  # seconds that one job may take
wandb:
  mode: offline  # or online, or disabled
  project: tactic
  entity: null
