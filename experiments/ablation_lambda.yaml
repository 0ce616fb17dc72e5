title: The price of an edge, in TACTIC with the pair backbone. AUROC
kind: ablation
row_heading: Lambda
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - rows:
      - {method: tactic_pair, label: "1 (default)"}
      - {method: tactic_pair, label: "0", overrides: refine.sparsity=0}
      - {method: tactic_pair, label: "4", overrides: refine.sparsity=4}
