title: The length of the search, in TACTIC with the pair backbone. AUROC
kind: ablation
row_heading: Steps
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - rows:
      - {method: tactic_pair, label: "2000 (default)"}
      - {method: tactic_pair, label: "400", overrides: refine.steps=400}
