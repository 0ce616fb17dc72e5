title: The alignment of distributions (AD) of the true graph and of the searched graphs
row_heading: Graphs
instances: 20
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - rows:
      - {method: tactic, note: "", label: The true graph, value: true_graph_ad}
      - {method: tactic, note: "", label: The K searched graphs, value: diagnostic.ad, paper: [-363.0, -220.5, -308.0]}
notes:
  - The paper's figures are those of its Table 8. AD depends on the scale of the noise, so it checks our generators against the paper's.
