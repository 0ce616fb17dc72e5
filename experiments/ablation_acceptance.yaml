title: The acceptance rule, in TACTIC from the stand-in. AUROC
kind: ablation
row_heading: Rule
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic_stand_in, label: "Metropolis (default)"}
      - {method: tactic_stand_in, label: "Ratio of scores", overrides: refine.acceptance=ratio}
