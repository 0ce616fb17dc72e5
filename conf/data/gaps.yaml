# Choose another source as in data@data.source=independent.
defaults:
  - /data@source: stress
  - _self_

_target_: tactic.parts.Gaps
share: 0.25
pattern: random  # or dependent
