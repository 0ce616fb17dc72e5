# How much of TACTIC+ runs: the prior, the search and test-time training.
until: adaptation
candidates: 9
exact_up_to: 14
chains: 8
sweeps: 160
graphs: 42
batch: 8
