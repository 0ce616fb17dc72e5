title: Static models on synthetic, real and pseudo-real data. AUROC
main: true
columns: [rff_g, linear_u, chebyshev_g, sachs, syntren, syntren_ten]
panels:
  - rows:
      - {method: pc, paper: [61.1 (4.9), 60.9 (4.7), 59.8 (6.6), 67.1, 58.1, ""]}
      - {method: scm_v0, paper: [97.8 (1.3), 75.6 (13.8), 81.7 (10.5), 62.3, 65.4, ""]}
      - {method: small_checkpoint}
      - {method: checkpoint}
      - {method: stand_in}
      - {method: tactic_stand_in}
notes:
  - Our AVICI checkpoint is a small network, trained on linear and RFF mechanisms with Gaussian and Laplace noise. Some of its RFF mechanisms are rougher than scm-v0's. The smallest has half its blocks, and saw none of those.
  - The stand-in is a pair network that has seen RFF alone. TACTIC from it takes the reading of the paper that did best on validation seeds.
  - Sachs is scored against 19 edges. SynTReN is set 7 of ten, the only one with the paper's 20 edges.
