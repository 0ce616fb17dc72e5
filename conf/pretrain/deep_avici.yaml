# The first round of backbone=deep_avici, which goes on from the small AVICI.
defaults: [warm_start, _self_]

tables: [600, 2000, 100]
training: {steps: 29000, batch: 12, learning_rate: 0.003}
start: avici
