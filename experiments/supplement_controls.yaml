title: TACTIC beside controls that the paper lacks
main: true
columns: [rff_g, linear_u, chebyshev_g, sachs, syntren]
panels:
  - {title: AUROC, value: auroc, rows: &rows [tactic, checkpoint, spearman, var_sort, r2_sort, random, empty]}
  - {title: Accuracy, value: accuracy, rows: *rows}
  - {title: F1, value: f1, rows: *rows}
  - {title: AUPRC, value: auprc, rows: *rows}
notes:
  - The two sorting controls order the variables, and then regress each on those before it. They do well only where a simulation gives the order away.
