_target_: tactic.parts.Sachs
edges: 19  # as in the paper; 17 is the usual graph
variant: raw  # or standardised
