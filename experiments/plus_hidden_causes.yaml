title: Simulated tables with hidden causes
instances: 20
columns:
  - {data: confounded, label: AUROC for a hidden common cause, overrides: data.n=500, value: confounded_auroc}
  - {data: confounded, label: AUROC for edges, overrides: data.n=500, value: auroc_offdiag}
  - {data: confounded, label: F1, overrides: data.n=500, value: graph_f1}
panels:
  - rows: [{method: tactic_plus, note: ""}, {method: fci, label: FCI}]
notes:
  - The tables have 10 columns, 500 rows and 3 hidden causes.
  - AUROC leaves out the diagonal, and F1 is that of the chosen graph.
