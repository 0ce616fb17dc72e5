_target_: tactic.parts.Refinement
steps: 2000  # of each chain
graphs: 200  # the paper's K, shared between the chains
chains: 1  # or auto: one for every ten graphs
sparsity: 1.0  # the paper's lambda
acceptance: metropolis  # metropolis | ratio
temperature: 1.0
selection: last  # last | thinned | best
