title: AUROC of TACTIC and the controls on graphs from the bnlearn repository
columns: [asia, cancer, earthquake, survey]
panels:
  - rows: [tactic, checkpoint, spearman, var_sort, r2_sort, random, empty]
