# Only enough to show that a job runs.
avici: {blocks: 2, width: 8, heads: 1, head_size: 8, hidden: 16, dropout: 0.0, rows: 16, update: adam}
sicl: {blocks: 2, width: 8, heads: 1, head_size: 8, hidden: 16, pair_width: 4, pair_hidden: 8, dropout: 0.0, rows: 16}
train:
  avici: {steps: 10, batch: 2, learning_rate: 0.003}
  sicl: {steps: 10, batch: 2, learning_rate: 0.003}
  pair: {steps: 10, batch: 2, learning_rate: 0.001}
static: {instances: 6, held_out: 6, batch: 1, learning_rate: 0.003, muon: false, max_epochs: 1}
reproduce:
  instances: 1
  main_instances: 1
  timed_instances: 1
  overrides:
    - refine.steps=50
    - refine.graphs=6
    - generate.max_rows=50
    - train.steps=1
    - backbone.width=8
    - backbone.depth=1
    - effort=fast
    - method.setting.n=50
    - method.max_rows=50
    - method.penalty=20
    - method.tolerance=0.001
    - seed_method.tolerance=0.001
  seconds:  # for estimates, with each job's share of the compiling
    test_time: {avici: 1, sicl: 1, pair: 1}
    static: {avici: 1, sicl: 1, pair: 1}
    other: 0.3
