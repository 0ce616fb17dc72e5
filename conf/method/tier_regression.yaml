# This needs tiers, from a knowledge file or from method=true_tiers.
_target_: tactic.parts.TierRegression
alpha: 0.01
