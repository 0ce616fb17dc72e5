title: TACTIC+ and the baselines on the development cases
kind: by_source
row_heading: Method or source
columns: [development_cases]
panels:
  - rows:
      # scripts/calibrate.py writes this file.
      - {method: tactic_plus, note: "", file: calibration/left_out.csv}
      - {method: tactic_plus, note: "", label: TACTIC+ as shipped}
      - {method: spearman, overrides: timeout=60}
      - {method: boss, label: BOSS, overrides: timeout=60}
      - {method: flop, label: FLOP, overrides: timeout=60}
      - {method: direct_lingam, label: DirectLiNGAM, overrides: timeout=60}
      - {method: cam, label: CAM, overrides: timeout=60}
      - {method: pc, overrides: timeout=60}
notes:
  - The row TACTIC+ scores each source under a calibration that was fitted without it. As shipped, the calibration is fitted on all sources. The pretraining simulator was designed with these cases in view.
  - Rates are in percent, and are averaged within each source and then over the sources. Counts are summed. AUROC leaves out the diagonal.
  - Right direction and direction loss judge the known edges whose link the method found. A coin loses 1 bit.
  - A case is unanswered if the method refused it, or if a baseline was stopped after 60 seconds on a shared core. It then counts as a graph without edges.
