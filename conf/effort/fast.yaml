# The pretrained prior alone.
defaults: [default, _self_]
until: prior
