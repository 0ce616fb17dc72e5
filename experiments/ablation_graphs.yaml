title: The number of training graphs, in TACTIC with the pair backbone. AUROC
kind: ablation
row_heading: K
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - rows:
      - {method: tactic_pair, label: "200 (default)"}
      - {method: tactic_pair, label: "25", overrides: refine.graphs=25}
