_target_: tactic.parts.CategoricalGES
bins: 3  # levels of a continuous column
