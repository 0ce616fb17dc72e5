title: The paper's claims for TACTIC, as differences in AUROC
kind: claims
row_heading: Difference
main: true
columns: [rff_g, linear_u, chebyshev_g, sachs, syntren]
panels:
  - title: TACTIC (NOTEARS) is ahead of the baselines
    rows:
      - {label: TACTIC minus PC, method: tactic, minus: pc}
      - {label: TACTIC minus GES, method: tactic, minus: ges}
      - {label: TACTIC minus NOTEARS, method: tactic, minus: notears}
      - {label: TACTIC minus RESIT, method: tactic, minus: resit}
      - {label: TACTIC minus SCORE, method: tactic, minus: score}
      - {label: TACTIC minus NoGAM, method: tactic, minus: nogam}
  - title: TACTIC (NOTEARS) is ahead of static networks
    rows:
      - {label: TACTIC minus the stand-in for scm-v0, method: tactic, minus: stand_in}
      - {label: TACTIC minus the network that it starts from, method: tactic, minus: checkpoint}
  - title: The seed graph and the sparsity term help
    rows:
      - {label: NOTEARS seed minus random seed, method: tactic, minus: tactic_random}
      - {label: With the sparsity term minus without, method: tactic, minus: tactic_dense}
  - title: The search helps, and training helps beyond it
    rows:
      - label: Highest-scoring graph minus seed graph
        method: tactic
        value: stage.best.auroc
        minus: {method: tactic, value: stage.seed.auroc}
      - label: Trained network minus highest-scoring graph
        method: tactic
        value: stage.network.auroc
        minus: {method: tactic, value: stage.best.auroc}
      - label: Trained network minus edge frequency
        method: tactic
        value: stage.network.auroc
        minus: &frequency {method: tactic, value: stage.frequency.auroc}
  - title: Our departures from the paper's text help
    rows:
      - {label: TACTIC minus edge frequency, method: tactic, minus: *frequency}
      - {label: TACTIC minus TACTIC as written, method: tactic, minus: as_written}
notes:
  - The trained network is the network alone, as in the paper. The paper lacks the edge frequency as a control, and the last panel's claims are ours.
