# The fields of the pretraining distribution that are shaped like a field of work.
defaults: [pretraining, _self_]
preset: domains
