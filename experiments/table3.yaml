title: AUROC of TACTIC with its sparsity term, and without it (-s)
main: true
columns: [rff_g, linear_u, chebyshev_g, sachs, syntren]
panels:
  - rows:
      - {method: tactic, paper: [91.8 (3.1), 86.3 (4.4), 83.0 (8.7), 78.9, 80.1]}
      - {method: tactic_dense, paper: [86.8 (2.9), 84.3 (7.9), 69.7 (12.4), 63.5, 76.1]}
