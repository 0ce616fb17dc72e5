title: AUROC of TACTIC by number of chains
kind: ablation
row_heading: Chains
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic, label: "20 (default)"}
      - {method: tactic, label: "1", overrides: refine.chains=1}
