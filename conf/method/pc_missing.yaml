_target_: tactic.parts.MissingValuePC
alpha: 0.05
correction: false  # true adds Tu et al.'s correction for gaps that depend on other columns
