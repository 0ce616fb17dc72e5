title: AUROC of TACTIC by noise of the generated data
kind: ablation
row_heading: Noise
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic, label: "Gaussian, of the fitted scale (default)"}
      - {method: tactic, label: "N(0, 1) in the data's own units", overrides: generate.noise=unit}
      - {method: tactic, label: "Resampled residuals", overrides: generate.noise=residuals}
  - title: Change in the network alone, before the edge frequency is averaged in
    defaults: split=validation
    value: stage.network.auroc
    rows:
      - {method: tactic, label: "N(0, 1) in the data's own units", overrides: generate.noise=unit, minus: tactic}
      - {method: tactic, label: "Resampled residuals", overrides: generate.noise=residuals, minus: tactic}
