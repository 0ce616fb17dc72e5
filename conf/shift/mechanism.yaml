_target_: tactic.parts.Swap
component: mechanism
train_on: {RFF: Chebyshev, Linear: RFF, Chebyshev: RFF}
