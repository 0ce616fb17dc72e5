# Only enough to show that pretraining runs.
defaults: [warm_start, _self_]

columns: [4]
tables: [1]
rows: 20
training: {steps: 10, batch: 1}
