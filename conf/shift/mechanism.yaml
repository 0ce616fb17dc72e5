_target_: Swap
component: mechanism
train_on: {RFF: Chebyshev, Linear: RFF, Chebyshev: RFF}
