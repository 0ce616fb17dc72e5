title: AUROC of a static model on synthetic, real and pseudo-real data
main: true
columns: [rff_g, linear_u, chebyshev_g, sachs, syntren]
panels:
  - rows:
      - {method: pc, paper: [61.1 (4.9), 60.9 (4.7), 59.8 (6.6), 67.1, 58.1]}
      - {method: scm_v0, paper: [97.8 (1.3), 75.6 (13.8), 81.7 (10.5), 62.3, 65.4]}
      - stand_in
