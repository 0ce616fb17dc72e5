title: Training on supergraphs of the true graph, on RFF_G_ER
row_heading: Training graphs
columns:
  - {data: rff_g_er, label: AD, value: diagnostic.ad}
  - {data: rff_g_er, label: Sparsity (edges), value: diagnostic.sparsity}
  - {data: rff_g_er, label: AUROC}
panels:
  - defaults: +method.fixed=true
    rows:
      - {method: supergraph, label: "1: the true graph", overrides: method.extra_edges=0, paper: [-375, 25.91, 100.0 (0.0)]}
      - {method: supergraph, label: "2: 6 extra edges", overrides: method.extra_edges=6, paper: [-368, 32.32, 97.2 (1.7)]}
      - {method: supergraph, label: "3: 11 extra edges", overrides: method.extra_edges=11, paper: [-362, 36.59, 90.8 (2.3)]}
notes:
  - This study is told the true graph. It uses our smallest AVICI and fitted Gaussian noise.
  - One supergraph serves all K data sets.
