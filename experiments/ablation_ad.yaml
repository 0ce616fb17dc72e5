title: AUROC of TACTIC by measure of alignment
kind: ablation
row_heading: Alignment
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic, label: "Likelihood (default)"}
      - {method: tactic, label: "R²", overrides: ad=r2}
      - {method: tactic, label: "Wasserstein", overrides: ad=nwd}
