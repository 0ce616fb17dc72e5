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
      - {method: tactic, label: "TACTIC, given its seed graph"}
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
  - {title: Seconds, value: own_seconds, overrides: split=validation, rows: *rows}
notes:
  - Each job had one core. Its time leaves out JAX's compiling, and includes the imports if it was its worker's first job.
  - TACTIC's time leaves out its NOTEARS seed graph, so add that of NOTEARS. A store computes that graph once, so NOTEARS must be timed in a store that does not hold it yet.
  - All were timed in one sitting on an AMD EPYC, whose other core was busy.
