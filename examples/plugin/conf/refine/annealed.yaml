# tactic run plugins=examples/plugin method=tactic refine=annealed
defaults: [default, _self_]

acceptance:
  _target_: my_parts.Annealed
  start: 10.0
