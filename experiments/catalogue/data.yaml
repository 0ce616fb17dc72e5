# The columns that the definitions choose from. A column has `scale.reproduce.instances` instances, which its
# `variants` share in turn. `at_most` caps that where there are only so many tables. With `one_table`,
# the instances differ only in the method's seed.
rff_g: {label: RFF_G, overrides: mechanism=rff noise=gaussian, variants: [graph=er, graph=sf]}
linear_u: {label: Linear_U, overrides: mechanism=linear noise=uniform, variants: [graph=er, graph=sf]}
chebyshev_g: {label: Chebyshev_G, overrides: mechanism=chebyshev noise=gaussian, variants: [graph=er, graph=sf]}

rff_g_er: {label: RFF_G_ER, overrides: mechanism=rff noise=gaussian graph=er}
rff_g_sf: {label: RFF_G_SF, overrides: mechanism=rff noise=gaussian graph=sf}
linear_u_er: {label: Linear_U_ER, overrides: mechanism=linear noise=uniform graph=er}
linear_u_sf: {label: Linear_U_SF, overrides: mechanism=linear noise=uniform graph=sf}
chebyshev_g_er: {label: Chebyshev_G_ER, overrides: mechanism=chebyshev noise=gaussian graph=er}
chebyshev_g_sf: {label: Chebyshev_G_SF, overrides: mechanism=chebyshev noise=gaussian graph=sf}

sachs: {label: Sachs, overrides: data=sachs, at_most: 5, one_table: true}
syntren: {label: SynTReN, overrides: data=syntren, at_most: 5, one_table: true}
syntren_ten:
  label: SynTReN, ten sets
  overrides: data=syntren
  variants: [data.number=1, data.number=2, data.number=3, data.number=4, data.number=5,
             data.number=6, data.number=7, data.number=8, data.number=9, data.number=10]
  at_most: 10

asia: {label: Asia, overrides: data=asia}
cancer: {label: Cancer, overrides: data=cancer}
earthquake: {label: Earthquake, overrides: data=earthquake}
survey: {label: Survey, overrides: data=survey}
