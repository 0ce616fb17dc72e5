# The paper's protocol with small networks. Test-time training takes half a minute with AVICI, about twice
# that with SiCL, and seconds with the pair backbone.
avici: {blocks: 4, width: 32, heads: 1, head_size: 16, hidden: 64, dropout: 0.0, rows: 64, update: adam}
sicl: {blocks: 4, width: 32, heads: 1, head_size: 16, hidden: 64, pair_width: 8, pair_hidden: 16, dropout: 0.0, rows: 64}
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
  seconds:  # for estimates: one job of ten columns, on one core of a 2.0 GHz Xeon
    test_time: {avici: 30, deep_avici: 30, sicl: 60, pair: 8}
    static: {avici: 330, sicl: 700, pair: 190}
    other: 0.5
