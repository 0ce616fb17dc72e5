title: Simulated experiments with known targets
instances: 20
columns:
  - {data: interventions, label: Hard interventions, overrides: data.kind=hard}
  - {data: interventions, label: Soft interventions, overrides: data.kind=soft}
  - {data: interventions, label: With off-target effects, overrides: data.kind=off_target}
panels:
  - {title: AUROC, value: auroc_offdiag, rows: &rows [{method: tactic_plus, note: ""}, {method: gies, label: GIES}]}
  - {title: F1, value: graph_f1, rows: *rows}
  - {title: Percent of the true edges that score above 0.7, value: confident_recall, rows: *rows}
notes:
  - The tables are linear Gaussian with 10 columns. They have 500 observational rows, and 60 rows for an intervention on each column.
  - AUROC leaves out the diagonal, and F1 is that of the chosen graph.
