title: The number of chains, in TACTIC from the stand-in. AUROC
kind: ablation
row_heading: Chains
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic_stand_in, label: "20 (default)"}
      - {method: tactic_stand_in, label: "1", overrides: refine.chains=1}
      - {method: tactic_stand_in, label: "5", overrides: refine.chains=5}
