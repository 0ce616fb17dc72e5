title: AUROC of TACTIC by length of the search
kind: ablation
row_heading: Steps
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic, label: "2,000 (default)"}
      - {method: tactic, label: "400", overrides: refine.steps=400}
