_target_: tactic.parts.Synthetic
graph: ${graph}
mechanism: ${mechanism}
noise: ${noise}
d: 10
n: 200
variant: raw  # or standardised, or internally_standardised
