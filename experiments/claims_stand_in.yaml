title: The paper's claims for TACTIC, from the stand-in for scm-v0. Differences in AUROC
kind: claims
row_heading: Difference
main: true
columns: [rff_g, linear_u, chebyshev_g, sachs, syntren]
panels:
  - title: TACTIC (NOTEARS) is ahead of the baselines
    rows:
      - {label: over PC, method: tactic_stand_in, minus: {method: pc}}
      - {label: over GES, method: tactic_stand_in, minus: {method: ges}}
      - {label: over NOTEARS, method: tactic_stand_in, minus: {method: notears}}
      - {label: over RESIT, method: tactic_stand_in, minus: {method: resit}}
      - {label: over SCORE, method: tactic_stand_in, minus: {method: score}}
      - {label: over NoGAM, method: tactic_stand_in, minus: {method: nogam}}
      - {label: over its own checkpoint, method: tactic_stand_in, minus: {method: stand_in}}
  - title: The seed and the sparsity term help
    rows:
      - {label: NOTEARS seed over random, method: tactic_stand_in, minus: {method: tactic_stand_in_random}}
      - {label: Lambda 1 over 0, method: tactic_stand_in, minus: {method: tactic_stand_in_dense}}
  - title: Search helps, and training helps beyond it
    rows:
      - label: Best graph over seed
        method: tactic_stand_in
        value: stage.best.auroc
        minus: {method: tactic_stand_in, value: stage.seed.auroc}
      - {label: Network over best graph, method: tactic_stand_in, minus: {method: tactic_stand_in, value: stage.best.auroc}}
      - label: Network over edge frequency
        method: tactic_stand_in
        minus: {method: tactic_stand_in, value: stage.frequency.auroc}
notes:
  - The stand-in is a pair network that has seen RFF alone. TACTIC from it takes the reading of the paper that did best on validation seeds.
