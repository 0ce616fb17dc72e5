title: The number of edges that TACTIC+ finds among ten independent columns, which should be 0
instances: 10
columns:
  - {data: independent, label: Gaussian, overrides: data.family=gaussian}
  - {data: independent, label: Skewed, overrides: data.family=skewed}
  - {data: independent, label: Heavy-tailed, overrides: data.family=heavy_tailed}
  - {data: independent, label: Counts, overrides: data.family=counts}
panels:
  - overrides: split=validation
    value: false_edges
    rows: [{method: tactic_plus, note: ""}]
