_target_: CategoricalGES
bins: 3  # levels of a continuous column
