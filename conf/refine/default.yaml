# The proposal, the acceptance rule and the selection may each be a part of your own, with a _target_.
_target_: tactic.parts.Refinement
steps: 2000  # of each chain
graphs: 200  # the paper's K, shared between the chains
chains: auto  # one for every ten graphs, or a number
sparsity: 1.0  # the paper's lambda
proposal: single_edge
acceptance: metropolis  # metropolis | ratio
temperature: 1.0
selection: last  # last | thinned | best
