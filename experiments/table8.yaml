title: The training graphs, and the network that they train
main: true
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - title: AD
    value: diagnostic.ad
    rows:
      - {method: tactic_random, paper: [-370.0, -258.5, -303.5]}
      - {method: tactic_dense, paper: [-357.5, -217.5, -298.0]}
      - {method: tactic, paper: [-363.0, -220.5, -308.0]}
  - title: Sparsity (edges)
    value: diagnostic.sparsity
    rows:
      - {method: tactic_random, paper: [33.15, 34.00, 29.49]}
      - {method: tactic_dense, paper: [38.80, 38.75, 38.85]}
      - {method: tactic, paper: [31.95, 35.65, 27.25]}
  - title: Score
    value: score_at_one
    rows:
      - {method: tactic_random, paper: [-403.3, -293.0, -333.3]}
      - {method: tactic_dense, paper: [-397.0, -256.8, -337.8]}
      - {method: tactic, paper: [-395.0, -256.5, -335.5]}
  - title: AUROC
    value: auroc
    rows:
      - {method: tactic_random, paper: [88.4, 82.3, 79.6]}
      - {method: tactic_dense, paper: [86.8, 84.3, 69.7]}
      - {method: tactic, paper: [91.8, 86.3, 83.0]}
notes:
  - AD (the alignment of distributions), sparsity and score are means over the K training graphs. As in the paper, the score is the AD minus the number of edges, also in the row that searched without a sparsity term.
