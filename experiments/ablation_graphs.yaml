title: AUROC of TACTIC by number of training graphs
kind: ablation
row_heading: Graphs, K
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic, label: "200 (default)"}
      - {method: tactic, label: "20", overrides: refine.graphs=20 refine.chains=20}
notes:
  - Both rows search with 20 chains, and train for the same number of steps.
