title: TACTIC with its sparsity term, and without (-s). AUROC
main: true
columns: [rff_g, linear_u, chebyshev_g, sachs, syntren]
panels:
  - rows:
      - {method: tactic, paper: [91.8 (3.1), 86.3 (4.4), 83.0 (8.7), 78.9, 80.1]}
      - {method: tactic_dense, paper: [86.8 (2.9), 84.3 (7.9), 69.7 (12.4), 63.5, 76.1]}
      - {method: tactic_stand_in}
      - {method: tactic_stand_in_dense}
notes:
  - TACTIC searches with 20 chains, where the paper describes one, and at the cpu scale trains our AVICI with Muon.
  - The stand-in is a pair network that has seen RFF alone. TACTIC from it takes the reading of the paper that did best on validation seeds.
