_target_: tactic.data.shift.Swap
component: mechanism
train_on: {RFF: Chebyshev, Linear: RFF, Chebyshev: RFF}
