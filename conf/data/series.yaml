# Development half: autoregressive, long_delays, feedback, panel.
# Sealed half: counts, regimes, oscillators, gated.
_target_: tactic.parts.Series
family: autoregressive
d: 10
n: 500
