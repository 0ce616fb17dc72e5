# The package draws from a generator that cannot be seeded, so two runs may differ, even without restarts.
_target_: tactic.parts.FLOP
penalty: 2.0
restarts: 0
