title: The stages of TACTIC (NOTEARS). AUROC
row_heading: Stage
main: true
columns: [rff_g, linear_u, chebyshev_g, sachs]
panels:
  - rows:
      - {method: tactic, label: Seed graph, value: stage.seed.auroc, paper: [80.5, 82.0, 52.2, 61.8]}
      - {method: tactic, label: Highest-scoring graph, value: stage.best.auroc, paper: [88.9, 80.1, 75.8, 66.6]}
      - {method: tactic, label: Edge frequency in the K graphs, value: stage.frequency.auroc}
      - {method: tactic, label: Trained network, paper: [91.8, 86.3, 83.0, 78.9]}
      - {method: tactic_scratch, label: "Trained network, from scratch"}
      - {method: checkpoint, label: "The checkpoint, with no test-time training"}
      - {method: tactic_stand_in, label: "Highest-scoring graph, in the stand-in's search", value: stage.best.auroc}
      - {method: tactic_stand_in, label: "Edge frequency, in the stand-in's search", value: stage.frequency.auroc}
      - {method: tactic_stand_in}
      - {method: stand_in}
notes:
  - TACTIC searches with 20 chains, where the paper describes one, and at the cpu scale trains our AVICI with Muon.
  - The stand-in is a pair network that has seen RFF alone. TACTIC from it takes the reading of the paper that did best on validation seeds.
  - The first two rows are graphs of 0 and 1. Grading alone raises AUROC, so the edge frequency is the network's fair control.
