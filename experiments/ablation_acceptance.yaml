title: The acceptance rule, in TACTIC with the pair backbone. AUROC
kind: ablation
row_heading: Rule
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - rows:
      - {method: tactic_pair, label: "Metropolis (default)"}
      - {method: tactic_pair, label: "Ratio of scores", overrides: refine.acceptance=ratio}
