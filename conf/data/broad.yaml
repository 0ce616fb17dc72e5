# The tidy fields of the pretraining distribution.
defaults: [pretraining, _self_]
preset: broad
