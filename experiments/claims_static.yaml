title: The AUROC that a static network loses against i.i.d. training (the paper's issues 1 and 2)
kind: claims
row_heading: Loss under
columns: [rff_g_er, rff_g_sf, linear_u_er, linear_u_sf, chebyshev_g_er, chebyshev_g_sf]
instances: 30
undecided_below: 80
panels:
  - title: AVICI backbone
    overrides: backbone=avici method.plateau.patience=8
    rows: &shifts
      - {method: iid, minus: {method: graph_shift}, label: Graph shift}
      - {method: iid, minus: {method: noise_shift}, label: Noise shift}
      - {method: iid, minus: {method: mechanism_shift}, label: Mechanism shift}
      - {method: iid, minus: {method: mixed}, label: Component-mixed}
  - title: Pair backbone
    overrides: backbone=pair
    rows: *shifts
  - title: SiCL backbone, skeleton AUROC
    overrides: backbone=sicl backbone.target=skeleton
    value: skeleton_auroc
    rows: *shifts
notes:
  - Each model was trained once, so an interval covers the test instances and not the luck of the training.
