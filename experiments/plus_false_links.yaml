title: The number of links found among ten independent columns, which should be 0
instances: 20
columns:
  - {data: gaps, label: A quarter of the cells missing, overrides: data@data.source=independent data.source.n=500}
  - {data: batches, label: "Two batches, named", overrides: data.source.n=500}
  - {data: batches, label: "Two batches, hidden", overrides: data.source.n=500 data.environments=false}
panels:
  - value: skeleton_shd
    rows:
      - {method: tactic_plus, note: ""}
      - {method: pc_missing, label: PC for missing values}
      - {method: flop, label: FLOP}
notes:
  - The tables have 500 rows. The columns' means differ between the batches, which makes the columns look dependent.
