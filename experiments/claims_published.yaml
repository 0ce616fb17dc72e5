title: Whether the paper's figures for TACTIC (NOTEARS) are reached, by our TACTIC and without test-time training
kind: claims
main: true
columns: [rff_g, linear_u, chebyshev_g, sachs, syntren]
panels:
  - title: AUROC
    value: auroc
    target: [91.8, 86.3, 83.0, 78.9, 80.1]
    rows:
      - tactic
      - as_written
      - {method: tactic, label: Edge frequency with no network, value: stage.frequency.auroc}
      - stand_in
      - var_sort
  - title: Accuracy
    value: accuracy
    target: [86.8, 78.7, 77.1, 85.9, 90.50]
    rows: &rows [tactic, as_written, stand_in, var_sort]
  - title: F1
    value: f1
    target: [78.4, 65.4, 61.9, 56.4, 32.14]
    rows: *rows
  - title: AUPRC
    value: auprc
    target: [76.0, 65.0, 66.0, 53.6, 51.85]
    rows: *rows
notes:
  - Where the edge frequency, the static stand-in or the control reaches the paper's figure too, reaching it is no evidence for test-time training.
  - Our generators are a reconstruction of the paper's, so the simulated columns are not the paper's own instances.
