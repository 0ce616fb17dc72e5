title: TACTIC+ on the paper's data sets
row_heading: Metric
instances: 20
columns: [rff_g, linear_u, chebyshev_g, syntren_ten, sachs]
panels:
  - rows:
      - {method: tactic_plus, label: AUROC}
      - {method: tactic_plus, label: AUPRC, value: auprc}
      - {method: tactic_plus, label: F1 of the graph, value: graph_f1}
      - {method: tactic_plus, label: Structural Hamming distance, value: shd}
notes:
  - The simulated instances are the first 20 of those in Table 2. As there, AUROC and AUPRC cover all d x d cells.
