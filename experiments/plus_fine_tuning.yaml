title: AUROC of TACTIC+ before and after fine-tuning at test time
row_heading: Stage
columns: [{data: stress_development, instances: 16}]
panels:
  - overrides: effort.until=adaptation
    rows:
      - &before {method: tactic_plus, note: "", label: Before fine-tuning (the default), value: stage.combined.auroc}
      - {method: tactic_plus, note: "", label: After fine-tuning}
      - {method: tactic_plus, note: "", label: After minus before, minus: *before}
