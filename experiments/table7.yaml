title: Accuracy, F1 and AUPRC of TACTIC and the baselines
main: true
columns: [rff_g, linear_u, chebyshev_g, sachs, syntren]
panels:
  - title: Accuracy
    value: accuracy
    rows:
      - {method: pc, paper: [75.6 (4.2), 74.0 (4.4), 73.7 (5.1), 84.2, 84.75]}
      - {method: ges, paper: [76.7 (7.7), 71.9 (9.8), 72.1 (5.1), 82.6, 65.50]}
      - {method: notears, paper: [86.6 (3.3), 89.1 (2.9), 72.3 (2.7), 82.6, 94.75]}
      - {method: scm_v0, paper: [93.1 (1.6), 73.9 (7.1), 80.6 (5.4), 83.4, 93.00]}
      - {method: tactic_random, paper: [85.2 (5.3), 75.9 (6.1), 75.5 (7.0), 68.5, 72.50]}
      - {method: tactic, paper: [86.8 (3.5), 78.7 (3.9), 77.1 (6.7), 85.9, 90.50]}
      - stand_in
      - as_written
      - tactic_plus
  - title: F1
    value: f1
    rows:
      - {method: pc, paper: [39.5 (9.7), 40.4 (8.4), 37.4 (12.6), 45.7, 16.43]}
      - {method: ges, paper: [49.8 (16.3), 55.4 (12.9), 38.5 (10.5), 36.3, 1.42]}
      - {method: notears, paper: [73.2 (6.2), 76.6 (7.3), 14.5 (8.7), 36.3, 0.00]}
      - {method: scm_v0, paper: [87.3 (3.4), 41.8 (18.4), 58.4 (14.5), 23.0, 22.22]}
      - {method: tactic_random, paper: [72.8 (9.4), 59.8 (11.8), 56.8 (10.8), 24.0, 16.66]}
      - {method: tactic, paper: [78.4 (6.1), 65.4 (8.0), 61.9 (10.2), 56.4, 32.14]}
      - stand_in
      - as_written
      - tactic_plus
  - title: AUPRC
    value: auprc
    rows:
      - {method: pc, paper: [37.5 (6.3), 37.2 (6.2), 36.8 (7.8), 30.1, 6.89]}
      - {method: ges, paper: [43.5 (12.3), 45.3 (9.3), 35.7 (6.6), 24.2, 4.79]}
      - {method: notears, paper: [64.1 (7.4), 69.7 (8.6), 29.8 (3.3), 24.2, 5.00]}
      - {method: scm_v0, paper: [94.9 (3.1), 52.8 (17.0), 69.3 (14.2), 31.6, 25.53]}
      - {method: tactic_random, paper: [68.8 (10.8), 56.2 (11.5), 60.0 (10.0), 24.5, 53.91]}
      - {method: tactic, paper: [76.0 (8.6), 65.0 (9.9), 66.0 (16.3), 53.6, 51.85]}
      - stand_in
      - as_written
      - tactic_plus
notes:
  - Accuracy and F1 count a score above 0.5 as an edge, over all d x d cells of the adjacency matrix.
