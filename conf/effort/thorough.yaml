# More candidate parents, longer chains and more generated data.
defaults: [default, _self_]
candidates: 11
exact_up_to: 17
chains: 16
sweeps: 640
graphs: 126
batch: 24
