title: The five DREAM4 knock-out networks, with and without telling the method which gene was knocked out
columns:
  - &pooled {data: knockout_cases, label: "AUROC, not told", overrides: data.environments=false}
  - {data: knockout_cases, label: "AUROC, told", overrides: data.environments=true}
  - {data: knockout_cases, label: Change in AUROC, overrides: data.environments=true, minus: *pooled}
  - {data: knockout_cases, label: "F1, not told", overrides: data.environments=false, value: graph_f1}
  - {data: knockout_cases, label: "F1, told", overrides: data.environments=true, value: graph_f1}
panels:
  - value: auroc_offdiag
    rows:
      - {method: tactic_plus, note: ""}
      - {method: gies, label: GIES, overrides: timeout=60}
notes:
  - AUROC leaves out the diagonal, and F1 is that of the chosen graph.
