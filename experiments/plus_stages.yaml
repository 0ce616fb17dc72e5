title: AUROC at each stage of TACTIC+
row_heading: Stage
pooled: false
columns:
  - {data: rff_g, instances: 20}
  - {data: linear_u, instances: 20}
  - {data: chebyshev_g, instances: 20}
  - syntren_ten
  - sachs
  - stress_development
  - stress_sealed
panels:
  - rows:
      - &prior {method: tactic_plus, label: Pretrained network alone (effort=fast), value: stage.prior.auroc}
      - {method: tactic_plus, label: Search alone, value: stage.search.auroc}
      - {method: tactic_plus, label: Both (the default)}
      - {method: tactic_plus, label: Both minus the network alone, minus: *prior}
