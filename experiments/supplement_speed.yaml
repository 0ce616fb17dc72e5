title: Accuracy and time of each method, on 10 columns and 200 rows
kind: speed_figure
instances: 4
columns: [rff_g_er, linear_u_er, chebyshev_g_er]
panels:
  - title: AUROC
    overrides: split=validation
    rows: &rows
      - tactic_plus
      - {method: tactic_plus, label: "TACTIC+, fast", overrides: effort=fast}
      - tactic
      - {method: cam, label: CAM}
      - score
      - nogam
      - resit
      - {method: direct_lingam, label: DirectLiNGAM}
      - {method: boss, label: BOSS}
      - {method: flop, label: FLOP}
      - ges
      - pc
      - notears
      - {method: r2_sort, label: Sort by R²}
      - {method: var_sort, label: Sort by variance}
      - {method: spearman, label: Rank correlation}
      - {method: random, label: Random graph}
      - {method: empty, label: Empty graph}
  - {title: Seconds, value: seconds_without_compiling, overrides: split=validation, rows: *rows}
notes:
  - Each job had one core. Its time leaves out JAX's compiling, and includes the imports if it was its worker's first job.
  - Jobs of one store share their NOTEARS graph, and only the first is charged for it. To time NOTEARS or TACTIC in full, run it into an empty store.
