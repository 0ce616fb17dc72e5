title: Simulated tables, whole and with a quarter of their cells missing
columns:
  - &whole {data: stress_with_gaps, label: "AUROC, whole", overrides: data.share=0}
  - {data: stress_with_gaps, label: "AUROC, with gaps", overrides: data.share=0.25}
  - {data: stress_with_gaps, label: Change in AUROC, overrides: data.share=0.25, minus: *whole}
  - {data: stress_with_gaps, label: "F1, whole", overrides: data.share=0, value: graph_f1}
  - {data: stress_with_gaps, label: "F1, with gaps", overrides: data.share=0.25, value: graph_f1}
panels:
  - value: auroc_offdiag
    rows:
      - {method: tactic_plus, note: ""}
      - {method: pc_missing, label: PC for missing values}
      - {method: flop, label: FLOP}
notes:
  - The tables come from the development half of the stress suite, and have 10 columns and 500 rows.
  - AUROC leaves out the diagonal, and F1 is that of the chosen graph.
