# Only enough to show that a job runs.
avici: {blocks: 2, width: 8, heads: 1, head_size: 8, hidden: 16, dropout: 0.0, rows: 16, update: adam}
train:
  avici: {steps: 10, batch: 2, learning_rate: 0.003}
  pair: {steps: 10, batch: 2, learning_rate: 0.001}
