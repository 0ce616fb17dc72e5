title: The paper's claims for TACTIC. Differences in AUROC
kind: claims
row_heading: Difference
main: true
columns: [rff_g, linear_u, chebyshev_g, sachs, syntren]
panels:
  - title: TACTIC (NOTEARS) is ahead of the baselines
    rows:
      - {label: "over PC", method: tactic, minus: {method: pc}}
      - {label: "over GES", method: tactic, minus: {method: ges}}
      - {label: "over NOTEARS", method: tactic, minus: {method: notears}}
      - {label: "over RESIT", method: tactic, minus: {method: resit}}
      - {label: "over SCORE", method: tactic, minus: {method: score}}
      - {label: "over NoGAM", method: tactic, minus: {method: nogam}}
      - {label: "over its own checkpoint", method: tactic, minus: {method: checkpoint}}
  - title: The seed and the sparsity term help
    rows:
      - {label: "NOTEARS seed over random", method: tactic, minus: {method: tactic_random}}
      - {label: "Lambda 1 over 0", method: tactic, minus: {method: tactic_dense}}
  - title: Search helps, and training helps beyond it
    rows:
      - {label: Best graph over seed, method: tactic, value: stage.best.auroc, minus: {method: tactic, value: stage.seed.auroc}}
      - {label: Network over best graph, method: tactic, minus: {method: tactic, value: stage.best.auroc}}
      - {label: Network over edge frequency, method: tactic, minus: {method: tactic, value: stage.frequency.auroc}}
      - {label: "The same, from scratch", method: tactic_scratch, minus: {method: tactic, value: stage.frequency.auroc}}
      - {label: "The same, pair backbone", method: tactic_pair, minus: {method: tactic, value: stage.frequency.auroc}}
      - {label: Warm start over scratch, method: tactic, minus: {method: tactic_scratch}}
