title: The noise of the generated data, in TACTIC with the pair backbone. AUROC
kind: ablation
row_heading: Noise
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - rows:
      - {method: tactic_pair, label: "Standard Gaussian (default)"}
      - {method: tactic_pair, label: "Fitted Gaussian", overrides: generate.noise=fitted}
      - {method: tactic_pair, label: "Resampled residuals", overrides: generate.noise=residuals}
