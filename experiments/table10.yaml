title: Seconds for each stage of TACTIC (NOTEARS)
row_heading: Stage
columns:
  - {data: rff_g_er, label: 10 nodes, timed: true}
  - {data: rff_g_er, label: 20 nodes, timed: true, overrides: data.d=20}
  - {data: rff_g_er, label: 30 nodes, timed: true, overrides: data.d=30}
panels:
  - rows:
      - {method: tactic, label: Graph refinement, value: seconds.refine, paper: [1560, 3660, 6780]}
      - {method: tactic, label: Data generation, value: seconds.generate, paper: [78, 192, 336]}
      - {method: tactic, label: Training, value: seconds.train, paper: [198, 348, 498]}
notes:
  - The instances are RFF_G_ER with 200 rows. Compiling and finding the seed graph are not counted.
  - The paper's minutes are converted to seconds. Its network is the full-size one, and it names no hardware.
