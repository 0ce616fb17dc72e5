title: AUROC of TACTIC by acceptance rule
kind: ablation
row_heading: Rule
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic, label: "Metropolis (default)"}
      - {method: tactic, label: "Ratio of scores", overrides: refine.acceptance=ratio}
