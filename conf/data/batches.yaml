# Choose another source as in data@data.source=stress.
defaults:
  - /data@source: independent
  - _self_

_target_: tactic.parts.Batches
count: 2
shift: 1.0
environments: true  # false hides the batches
