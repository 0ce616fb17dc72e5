title: The length of the search, in TACTIC from the stand-in. AUROC
kind: ablation
row_heading: Steps
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic_stand_in, label: "2000 (default)"}
      - {method: tactic_stand_in, label: "400", overrides: refine.steps=400}
