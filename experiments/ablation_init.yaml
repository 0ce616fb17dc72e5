title: AUROC of TACTIC by starting weights
kind: ablation
row_heading: Start
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic, label: "Our pretrained AVICI (default)"}
      - {method: tactic, label: "From scratch", overrides: init=scratch}
  - title: Change in the network alone, before the edge frequency is averaged in
    defaults: split=validation
    value: stage.network.auroc
    rows:
      - {method: tactic, label: "From scratch", overrides: init=scratch, minus: tactic}
