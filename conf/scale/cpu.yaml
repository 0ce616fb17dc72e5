# Test-time training takes about a minute with AVICI, and seconds with the pair backbone.
avici: {blocks: 4, width: 32, heads: 2, head_size: 16, hidden: 64, dropout: 0.0, rows: 64, update: adam}
train:
  avici: {steps: 1000, batch: 4, learning_rate: 0.003}
  pair: {steps: 150, batch: 8, learning_rate: 0.001}
