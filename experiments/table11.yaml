title: AUROC on graphs from the bnlearn repository, with Chebyshev mechanisms
columns: [asia, cancer, earthquake, survey]
panels:
  - rows:
      - {method: pc, paper: [74.1, 70.2, 75.5, 90.0]}
      - {method: ges, paper: [46.4, 85.1, 80.3, 88.3]}
      - {method: notears, paper: [68.7, 87.5, 60.1, 64.9]}
      - {method: scm_v0, paper: [83.3, 86.9, 94.0, 89.4]}
      - {method: tactic_random, paper: [86.8, 84.5, 84.5, 92.7]}
      - {method: tactic, paper: [91.0, 91.6, 98.8, 95.5]}
      - stand_in
      - tactic_plus
notes:
  - Cancer and Earthquake are one graph under two sets of names. Our two columns hold the same tables with their variables in another order, so they are not independent evidence.
