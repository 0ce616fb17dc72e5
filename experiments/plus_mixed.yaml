title: Simulated tables that mix numbers and categories
instances: 20
columns:
  - {data: mixed, label: AUROC, overrides: data.n=500, value: auroc_offdiag}
  - {data: mixed, label: F1, overrides: data.n=500, value: graph_f1}
panels:
  - rows:
      - {method: tactic_plus, note: ""}
      - {method: pc_chi_square, label: PC with chi-square tests}
      - {method: ges_bdeu, label: GES with the BDeu score}
      - {method: flop, label: FLOP}
      - {method: cam, label: CAM}
notes:
  - The tables have 10 columns and 500 rows.
  - AUROC leaves out the diagonal, and F1 is that of the chosen graph.
