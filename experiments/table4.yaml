title: AUROC at each stage of TACTIC (NOTEARS)
row_heading: Stage
main: true
columns: [rff_g, linear_u, chebyshev_g, sachs]
panels:
  - rows:
      - {method: tactic, label: Seed graph, value: stage.seed.auroc, paper: [80.5, 82.0, 52.2, 61.8]}
      - {method: tactic, label: Highest-scoring graph, value: stage.best.auroc, paper: [88.9, 80.1, 75.8, 66.6]}
      - {method: tactic, label: "Trained network, with the edge frequency", paper: [91.8, 86.3, 83.0, 78.9]}
notes:
  - The first two stages give graphs of 0 and 1, and the last gives graded scores, which alone raises AUROC. The supplement shows the network and the edge frequency apart. The paper's last stage is the network alone.
