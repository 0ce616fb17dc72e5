title: The noise of the generated data, in TACTIC from the stand-in. AUROC
kind: ablation
row_heading: Noise
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic_stand_in, label: "N(0, 1) in own units (default)"}
      - {method: tactic_stand_in, label: "N(0, 1) on standardised columns", overrides: generate.noise=standard}
      - {method: tactic_stand_in, label: "Fitted Gaussian", overrides: generate.noise=fitted}
      - {method: tactic_stand_in, label: "Resampled residuals", overrides: generate.noise=residuals}
