# The paper's values are not known to us. Its text orders them: i.i.d. best, mechanism shift worst.
title: AUROC of static networks under shift
kind: shift_figure
row_heading: Training
columns: [rff_g_er, rff_g_sf, linear_u_er, linear_u_sf, chebyshev_g_er, chebyshev_g_sf]
instances: 30
undecided_below: 80
panels:
  - title: AVICI backbone
    overrides: backbone=avici method.plateau.patience=8
    rows: &shifts
      - {method: iid}
      - {method: graph_shift}
      - {method: noise_shift}
      - {method: mechanism_shift}
      - {method: mixed}
  - title: Pair backbone
    overrides: backbone=pair
    rows: *shifts
notes:
  - AVICI's training waits eight epochs for a gain, and the pair backbone's three.
