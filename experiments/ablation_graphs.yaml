title: The number of training graphs, in TACTIC from the stand-in. AUROC
kind: ablation
row_heading: K
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic_stand_in, label: "200 (default)"}
      - {method: tactic_stand_in, label: "25", overrides: refine.graphs=25 refine.chains=20}
