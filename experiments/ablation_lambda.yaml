title: AUROC of TACTIC by price of an edge
kind: ablation
row_heading: Lambda
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic, label: "1 (default)"}
      - {method: tactic, label: "0", overrides: refine.sparsity=0}
      - {method: tactic, label: "4", overrides: refine.sparsity=4}
