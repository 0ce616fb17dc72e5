title: What each static model is trained on
kind: training_sets
row_heading: Training
columns: [rff_g_er, rff_g_sf, linear_u_er, linear_u_sf, chebyshev_g_er, chebyshev_g_sf]
panels:
  - rows:
      - {method: iid}
      - method: graph_shift
        paper: [RFF_G_SF, RFF_G_ER, Linear_U_SF, Linear_U_ER, Chebyshev_G_SF, Chebyshev_G_ER]
      - method: noise_shift
        paper: [RFF_U_ER, RFF_U_SF, Linear_L_ER, Linear_L_SF, Chebyshev_U_ER, Chebyshev_U_SF]
      - method: mechanism_shift
        paper: [Chebyshev_G_ER, Chebyshev_G_SF, RFF_U_ER, RFF_U_SF, RFF_G_ER, RFF_G_SF]
      - {method: mixed}
notes:
  - G, U and L are Gaussian, uniform and Laplace noise. ER and SF are Erdos-Renyi and scale-free graphs.
