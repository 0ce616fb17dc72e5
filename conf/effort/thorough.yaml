# More candidate parents, longer chains, and test-time training.
defaults: [default, _self_]
until: adaptation
candidates: 9
exact_up_to: 16
chains: 16
sweeps: 200
graphs: 84
batch: 16
