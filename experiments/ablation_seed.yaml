title: The seed method, in TACTIC with the pair backbone. AUROC
kind: ablation
row_heading: Seed
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - rows:
      - {method: tactic_pair, label: "NOTEARS (default)"}
      - {method: tactic_pair, label: "Random", overrides: seed_method=random}
      - {method: tactic_pair, label: "PC", overrides: seed_method=pc}
