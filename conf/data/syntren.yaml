_target_: tactic.parts.SynTReN
number: 7  # of 1 to 10, the only set with the 20 edges that the paper states
variant: raw  # or standardised
