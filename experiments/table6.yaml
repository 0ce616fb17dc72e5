title: Skeleton AUROC of static SiCL under shift
kind: static_table
row_heading: Training
columns: [rff_g_er, rff_g_sf, linear_u_er, linear_u_sf, chebyshev_g_er, chebyshev_g_sf]
instances: 30
undecided_below: 80
panels:
  - overrides: backbone=sicl backbone.target=skeleton
    value: skeleton_auroc
    rows:
      - {method: iid, paper: [82.1 (6.7), 100.0 (0.0), 81.4 (6.9), 100.0 (0.0), 94.3 (2.8), 100.0 (0.0)]}
      - {method: graph_shift, paper: [66.4 (9.0), 85.4 (4.1), 65.8 (6.9), 94.0 (2.5), 73.0 (5.7), 92.9 (4.3)]}
      - {method: noise_shift, paper: [60.0 (8.9), 91.7 (3.8), 65.3 (7.4), 84.0 (7.7), 88.6 (5.3), 89.3 (5.4)]}
      - {method: mechanism_shift, paper: [62.1 (7.4), 66.5 (6.3), 59.4 (4.7), 83.8 (4.8), 76.1 (8.9), 58.4 (9.7)]}
      - {method: mixed, paper: [64.4 (8.0), 74.4 (10.7), 66.7 (7.3), 82.7 (8.2), 85.6 (3.7), 91.2 (4.1)]}
