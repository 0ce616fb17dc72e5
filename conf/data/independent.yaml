_target_: Independent
family: gaussian  # gaussian | skewed | heavy_tailed | counts
d: 10
n: 200
