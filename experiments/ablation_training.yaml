title: AUROC of TACTIC by length of test-time training
kind: ablation
row_heading: Steps
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic, label: "50 (default)"}
      - {method: tactic, label: "0", overrides: train.steps=0}
      - {method: tactic, label: "150", overrides: train.steps=150}
  - title: Change in the network alone, before the edge frequency is averaged in
    defaults: split=validation
    value: stage.network.auroc
    rows:
      - {method: tactic, label: "0", overrides: train.steps=0, minus: tactic}
      - {method: tactic, label: "150", overrides: train.steps=150, minus: tactic}
