title: TACTIC+ and methods for categories, on the bnlearn development cases
unfinished: no_edges
columns:
  - {data: bnlearn_cases, label: alarm, variants: [data.name=bnlearn__alarm], instances: 1}
  - {data: bnlearn_cases, label: asia, variants: [data.name=bnlearn__asia], instances: 1}
  - {data: bnlearn_cases, label: child, variants: [data.name=bnlearn__child], instances: 1}
  - {data: bnlearn_cases, label: ecoli70, variants: [data.name=bnlearn__ecoli70], instances: 1}
  - {data: bnlearn_cases, label: healthcare, variants: [data.name=bnlearn__healthcare], instances: 1}
  - {data: bnlearn_cases, label: sangiovese, variants: [data.name=bnlearn__sangiovese], instances: 1}
  - bnlearn_cases
panels:
  - title: AUROC
    value: auroc_offdiag
    rows: &rows
      - {method: tactic_plus, note: ""}
      - {method: pc, overrides: timeout=60}
      - {method: pc_chi_square, label: PC with chi-square tests, overrides: timeout=60}
      - {method: ges, overrides: timeout=60}
      - {method: ges_bdeu, label: GES with the BDeu score, overrides: timeout=60}
  - {title: F1 of the graph, value: graph_f1, rows: *rows}
notes:
  - A baseline was stopped after 60 seconds on a shared core. AUROC leaves out the diagonal.
