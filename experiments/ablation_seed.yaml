title: The seed method, in TACTIC from the stand-in. AUROC
kind: ablation
row_heading: Seed
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic_stand_in, label: "NOTEARS (default)"}
      - {method: tactic_stand_in, label: "Random", overrides: seed_method=random}
      - {method: tactic_stand_in, label: "PC", overrides: seed_method=pc}
