# The published AVICI network, which needs a GPU. The paper does not give its training schedule.
avici: {blocks: 16, width: 128, heads: 8, head_size: 32, hidden: 512, dropout: 0.1, rows: null, update: lamb}
train:
  avici: {steps: 2000, batch: 8, learning_rate: 0.002}
  pair: {steps: 1000, batch: 16, learning_rate: 0.001}
