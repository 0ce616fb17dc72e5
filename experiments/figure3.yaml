title: The workflow of TACTIC, from one run
kind: workflow_figure
columns: [{data: chebyshev_g_sf, at_most: 1}]
panels:
  - rows:
      - {method: tactic, overrides: +method.exhibit=true}
