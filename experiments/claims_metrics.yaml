title: The claim of the paper's Appendix D, that TACTIC's lead also holds in accuracy, F1 and AUPRC
kind: claims
row_heading: Difference
main: true
columns: [rff_g, linear_u, chebyshev_g, sachs, syntren]
panels:
  - title: Accuracy
    value: accuracy
    rows: &rows
      - {label: TACTIC minus PC, method: tactic, minus: pc}
      - {label: TACTIC minus GES, method: tactic, minus: ges}
      - {label: TACTIC minus NOTEARS, method: tactic, minus: notears}
      - {label: TACTIC minus the stand-in for scm-v0, method: tactic, minus: stand_in}
      - {label: NOTEARS seed minus random seed, method: tactic, minus: tactic_random}
  - {title: F1, value: f1, rows: *rows}
  - {title: AUPRC, value: auprc, rows: *rows}
notes:
  - Accuracy and F1 count a score above 0.5 as an edge, over all d x d cells of the adjacency matrix.
