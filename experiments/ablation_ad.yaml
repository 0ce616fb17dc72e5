title: The AD variant, in TACTIC from the stand-in. AUROC
kind: ablation
row_heading: AD
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic_stand_in, label: "Likelihood (default)"}
      - {method: tactic_stand_in, label: "R²", overrides: ad=r2}
      - {method: tactic_stand_in, label: "Wasserstein", overrides: ad=nwd}
