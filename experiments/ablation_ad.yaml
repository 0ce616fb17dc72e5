title: The AD variant, in TACTIC with the pair backbone. AUROC
kind: ablation
row_heading: AD
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - rows:
      - {method: tactic_pair, label: "Likelihood (default)"}
      - {method: tactic_pair, label: "R²", overrides: ad=r2}
      - {method: tactic_pair, label: "Wasserstein", overrides: ad=nwd}
