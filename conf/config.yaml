# Order matters: a group may read or override the choices of others only in one direction. `train` reads
# the backbone, a method may choose its backbone, and `scale` and `effort` may resize anything.
defaults:
  - _self_
  - data: synthetic
  - mechanism: rff
  - graph: er
  - noise: gaussian
  - shift: iid
  - seed_method: notears
  - ad: likelihood
  - fitter: gam
  - refine: default
  - generate: default
  - train: default
  - backbone: avici
  - method: tactic_plus
  - scale: cpu
  - effort: default
  - override hydra/launcher: joblib
  - override hydra/hydra_logging: none
  - override hydra/job_logging: none
  - override hydra/help: tactic

seed: 0
split: test  # or validation: the stream of instances that `seed` indexes
init: shipped  # the shipped checkpoint of the backbone where there is one; or scratch, stand_in, or a file
plugins: null  # a folder of your own parts: conf/<group>/*.yaml, and Python modules

# tactic discover
missing: auto  # or drop, impute, error
bootstrap: 0

# tactic run
instances: 1  # more runs the seeds that follow too, and a tuner gets their mean
objective: auroc  # the metric that a tuner such as Optuna gets
store: store  # the folder of finished jobs
study: default  # groups jobs in W&B
out: null  # a folder for the output files of a single job
rerun: false  # true ignores what is stored
details: false  # true keeps the searched graphs, the full traces and some generated rows in the record
timeout: null  # seconds that one job may take
jobs_per_task: 1  # with submitit: jobs that one Slurm task runs in turn
wandb:
  mode: offline  # or online, or disabled
  project: tactic
  entity: null

# A job's results go to the store, so Hydra makes no folder for it.
hydra:
  job:
    name: tactic
  run:
    dir: .
  output_subdir: null
  sweep:
    dir: ${store}/sweeps/${now:%Y-%m-%d_%H-%M-%S}  # where a tuner writes its best settings
  callbacks:
    sweeper_defaults:
      _target_: tactic.harness.sweeper_defaults.SweeperDefaults
