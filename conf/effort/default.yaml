# How much of TACTIC+ runs: the prior and the search. `graphs` and `batch` are for `until: adaptation`.
until: search
candidates: 7
exact_up_to: 12
chains: 4
sweeps: 24
graphs: 42
batch: 8
