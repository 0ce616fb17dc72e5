title: AUROC of TACTIC by seed graph
kind: ablation
row_heading: Seed
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic, label: "NOTEARS (default)"}
      - {method: tactic, label: "Random", overrides: seed_method=random}
