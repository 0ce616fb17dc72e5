# The published networks, which need a GPU. The paper gives no training schedule and no number of instances.
avici: {blocks: 16, width: 128, heads: 8, head_size: 32, hidden: 512, dropout: 0.1, rows: null, update: lamb}
sicl: {blocks: 12, width: 128, heads: 8, head_size: 16, hidden: 512, pair_width: 128, pair_hidden: 512, dropout: 0.1, rows: null}
train:
  avici: {steps: 2000, batch: 8, learning_rate: 0.002}
  sicl: {steps: 2000, batch: 8, learning_rate: 0.0003}
  pair: {steps: 1000, batch: 16, learning_rate: 0.001}
static: {instances: 2000, held_out: 200, batch: 8, learning_rate: "${train.learning_rate}", muon: false, max_epochs: 500}
reproduce:
  instances: 30
  main_instances: 30
  timed_instances: 3
  overrides: []
  seconds:  # for estimates on a GPU, and only guesses: they extend the 3.3 minutes of the paper's Table 10
    test_time: {avici: 200, deep_avici: 200, sicl: 400, pair: 20}
    static: {avici: 1500, sicl: 3000, pair: 120}
    other: 0.5
