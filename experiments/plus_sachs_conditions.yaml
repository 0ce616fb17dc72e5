title: Sachs with its nine experimental conditions, with and without telling the method each row's condition
instances: 1
columns:
  - {data: sachs_conditions, label: "AUROC, not told", overrides: data.environments=false, value: auroc_offdiag}
  - {data: sachs_conditions, label: "AUROC, told", value: auroc_offdiag}
  - {data: sachs_conditions, label: "F1, not told", overrides: data.environments=false, value: graph_f1}
  - {data: sachs_conditions, label: "F1, told", value: graph_f1}
panels:
  - rows:
      - {method: tactic_plus, note: ""}
      - spearman
      - {method: gies, label: GIES}
      - {method: flop, label: FLOP}
      - pc
      - {method: cam, label: CAM}
notes:
  - AUROC leaves out the diagonal, and F1 is that of the chosen graph.
