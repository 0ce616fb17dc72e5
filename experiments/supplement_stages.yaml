title: What the trained network adds, in AUROC
row_heading: Scores
main: true
columns: [rff_g, linear_u, chebyshev_g, sachs, syntren]
panels:
  - title: TACTIC (NOTEARS)
    rows:
      - {method: checkpoint, label: Pretrained network before test-time training}
      - {method: tactic, label: Edge frequency, value: stage.frequency.auroc}
      - {method: tactic, label: Trained network alone, value: stage.network.auroc}
      - {method: tactic, label: "Both, which is TACTIC's answer"}
  - title: TACTIC (NOTEARS), started from the stand-in for scm-v0
    rows:
      - {method: stand_in, label: Pretrained network before test-time training}
      - {method: tactic_stand_in, label: Trained network}
