title: The price of an edge, in TACTIC from the stand-in. AUROC
kind: ablation
row_heading: Lambda
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic_stand_in, label: "1 (default)"}
      - {method: tactic_stand_in, label: "0", overrides: refine.sparsity=0}
      - {method: tactic_stand_in, label: "4", overrides: refine.sparsity=4}
