# The paper's protocol with small networks. Test-time training takes seconds with the deeper AVICI and the pair
# backbone, which start from checkpoints and take few steps, and up to half a minute with the others.
avici: {blocks: 4, width: 32, heads: 1, head_size: 16, hidden: 64, dropout: 0.0, rows: 64, update: adam}
sicl: {blocks: 2, width: 32, heads: 1, head_size: 16, hidden: 64, pair_width: 16, pair_hidden: 32, dropout: 0.0, rows: 32,
       pooling: mean}
deep_avici: {blocks: 8}
train:
  avici: {steps: 1000, batch: 4, learning_rate: 0.003}
  deep_avici: {steps: 50, batch: 4, learning_rate: 0.001, muon: true}
  sicl: {steps: 1000, batch: 4, learning_rate: 0.003}
  pair: {steps: 150, batch: 8, learning_rate: 0.001}
static: {instances: 2000, held_out: 200, batch: 8, learning_rate: 0.006, muon: true, max_epochs: 500}
reproduce:
  instances: 10
  main_instances: 30  # in the tables of TACTIC's accuracy
  timed_instances: 3
  overrides: []
  seconds:  # for estimates: one job of ten columns, on one core of an AMD EPYC
    test_time: {avici: 18, deep_avici: 3, sicl: 15, pair: 5}
    static: {avici: 300, sicl: 180, pair: 120}
    other: 0.5
