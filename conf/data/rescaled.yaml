# The same tables in other units. Choose another source as in data@data.source=stress.
defaults:
  - /data@source: synthetic
  - _self_

_target_: tactic.parts.Rescaled
factor: 1000
