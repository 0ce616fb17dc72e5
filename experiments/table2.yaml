title: AUROC of TACTIC and the baselines
main: true
columns: [rff_g, linear_u, chebyshev_g, sachs, syntren]
panels:
  - rows:
      - {method: pc, paper: [61.1 (4.9), 60.9 (4.7), 59.8 (6.6), 67.1, 58.1]}
      - {method: ges, paper: [66.0 (10.6), 69.0 (10.8), 59.6 (5.9), 61.8, 36.8]}
      - {method: notears, paper: [80.5 (4.0), 82.0 (4.6), 52.2 (3.5), 61.8, 49.8]}
      - {method: resit, paper: [54.3 (5.4), 54.1 (5.2), 49.8 (4.7), 62.3, 64.6]}
      - {method: score, paper: [86.9 (3.2), 82.2 (18.7), 69.2 (7.6), 64.9, 41.0]}
      - {method: nogam, paper: [87.6 (2.9), 79.2 (18.6), 72.3 (6.4), 64.9, 41.0]}
      - {method: scm_v0, paper: [97.8 (1.3), 75.6 (13.8), 81.7 (10.5), 62.3, 65.4]}
      - {method: tactic_random, paper: [88.4 (7.0), 82.3 (7.0), 79.6 (6.7), 58.6, 72.0]}
      - {method: tactic, paper: [91.8 (3.1), 86.3 (4.4), 83.0 (8.7), 78.9, 80.1]}
      - stand_in
      - as_written
      - tactic_plus
notes:
  - The supplement has controls that the paper lacks, such as sorting the variables by their variance.
