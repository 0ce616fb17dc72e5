# Gaussian, uniform, Laplace. The paper never tests on Laplace noise, so the last entry is ours.
_target_: tactic.parts.Swap
component: noise
train_on: {G: U, U: L, L: G}
