title: The starting weights, in TACTIC with the pair backbone. AUROC
kind: ablation
row_heading: Start
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - rows:
      - {method: tactic_pair, label: "Warm start (default)"}
      - {method: tactic_pair, label: "From scratch", overrides: init=scratch}
