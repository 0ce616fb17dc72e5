title: AUROC of TACTIC when every column is multiplied by 1,000
kind: ablation
row_heading: Units
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic, label: As simulated (default)}
      - {method: tactic, label: "Multiplied by 1,000", overrides: data=rescaled}
  - title: Change in the seed graph, from NOTEARS
    defaults: split=validation
    value: stage.seed.auroc
    rows:
      - {method: tactic, label: "Multiplied by 1,000", overrides: data=rescaled, minus: tactic}
