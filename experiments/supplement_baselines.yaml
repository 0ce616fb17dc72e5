title: AUROC of our implementations of the paper's baselines
instances: 20
columns: [rff_g, linear_u, chebyshev_g, {data: sachs, at_most: 1}, {data: syntren, at_most: 1}]
panels:
  - rows:
      - {method: pc, paper: [61.1 (4.9), 60.9 (4.7), 59.8 (6.6), 67.1, 58.1]}
      - {method: ges, paper: [66.0 (10.6), 69.0 (10.8), 59.6 (5.9), 61.8, 36.8]}
      - {method: notears, paper: [80.5 (4.0), 82.0 (4.6), 52.2 (3.5), 61.8, 49.8]}
      - {method: resit, paper: [54.3 (5.4), 54.1 (5.2), 49.8 (4.7), 62.3, 64.6]}
      - {method: score, paper: [86.9 (3.2), 82.2 (18.7), 69.2 (7.6), 64.9, 41.0]}
      - {method: nogam, paper: [87.6 (2.9), 79.2 (18.6), 72.3 (6.4), 64.9, 41.0]}
notes:
  - The simulated instances are the first 20 of those in Table 2. Chebyshev_G was fitted to the paper's rows for PC, NOTEARS and SCORE on validation instances, so that column is no independent check.
