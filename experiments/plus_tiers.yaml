title: What the true tiers are worth, on the development cases with a complete, acyclic graph
kind: sources
columns: [acyclic_cases]
panels:
  - rows:
      - tactic_plus_with_tiers
      - tier_regression
      - {method: tactic_plus, note: "", label: "TACTIC+, without the tiers"}
notes:
  - This study is defined to see the true graph. A column's tier is its depth in that graph, and edges into an earlier tier are forbidden. Edges within a tier are not, but the regression never draws one.
  - The regression keeps each column of an earlier tier whose weight is significant at 1%.
  - Rates are in percent, and are averaged within each source and then over the sources. AUROC leaves out the diagonal.
