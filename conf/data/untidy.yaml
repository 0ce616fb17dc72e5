# The fields of the pretraining distribution with categories, hidden causes, experiments or serial rows.
defaults: [pretraining, _self_]
preset: untidy
