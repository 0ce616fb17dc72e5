_target_: tactic.parts.Independent
family: gaussian  # gaussian | skewed | heavy_tailed | counts
d: 10
n: 200
