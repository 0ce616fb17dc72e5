title: The Tübingen cause-effect pairs
columns: [{data: tuebingen_pairs, label: Right direction (%), value: weighted_direction_accuracy}]
panels:
  - rows:
      - {method: tactic_plus, note: ""}
      - {method: tactic_plus, note: "", label: "TACTIC+, with the rows shuffled", overrides: +data.shuffle_rows=true}
      - {method: direct_lingam, label: DirectLiNGAM}
      - {method: cam, label: CAM}
      - resit
notes:
  - These are all the pairs of two columns, each with its published weight. A tie, or no edge, counts half.
