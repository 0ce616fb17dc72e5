title: What the true tiers are worth, on simulated apparatus
instances: 40
columns:
  - {data: domains, label: F1, overrides: data.field=apparatus, value: graph_f1}
  - {data: domains, label: AUROC, overrides: data.field=apparatus, value: auroc_offdiag}
panels:
  - rows:
      - {method: tactic_plus_with_tiers, label: "TACTIC+, given the tiers and the exogenous roots", overrides: method.exogenous=true}
      - tactic_plus_with_tiers
      - tier_regression
      - {method: tactic_plus, note: "", label: "TACTIC+, without the tiers"}
notes:
  - This study is defined to see the true graph. A column's tier is its depth in that graph, and a root is declared exogenous unless it has a hidden cause.
  - The tables are test instances of ten columns, from a simulator that TACTIC+ was pretrained on. AUROC leaves out the diagonal.
