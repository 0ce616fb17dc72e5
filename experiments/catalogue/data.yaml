# The columns that the definitions choose from. A column has `scale.reproduce.instances` instances, which its
# `variants` share in turn. `at_most` caps that where there are only so many tables. With `one_table`,
# the instances differ only in the method's seed. A table prints the `note` of each of its columns.
rff_g: {label: RFF_G, overrides: mechanism=rff noise=gaussian, variants: [graph=er, graph=sf]}
linear_u: {label: Linear_U, overrides: mechanism=linear noise=uniform, variants: [graph=er, graph=sf]}
chebyshev_g: {label: Chebyshev_G, overrides: mechanism=chebyshev noise=gaussian, variants: [graph=er, graph=sf]}

rff_g_er: {label: RFF_G_ER, overrides: mechanism=rff noise=gaussian graph=er}
rff_g_sf: {label: RFF_G_SF, overrides: mechanism=rff noise=gaussian graph=sf}
linear_u_er: {label: Linear_U_ER, overrides: mechanism=linear noise=uniform graph=er}
linear_u_sf: {label: Linear_U_SF, overrides: mechanism=linear noise=uniform graph=sf}
chebyshev_g_er: {label: Chebyshev_G_ER, overrides: mechanism=chebyshev noise=gaussian graph=er}
chebyshev_g_sf: {label: Chebyshev_G_SF, overrides: mechanism=chebyshev noise=gaussian graph=sf}

sachs:
  label: Sachs
  overrides: data=sachs
  at_most: 5
  one_table: true
  note: Sachs is scored against 19 edges, as in the paper.
syntren:
  label: SynTReN
  overrides: data=syntren
  at_most: 5
  one_table: true
  note: SynTReN is set 7 of the ten public sets, the only one with the paper's 20 edges.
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

stress_development:
  label: Stress, development half
  overrides: data=stress
  variants: [data.family=post_nonlinear, data.family=neural, data.family=threshold, data.family=limiting]
  instances: 32
stress_sealed:
  label: Stress, sealed half
  overrides: data=stress
  variants: [data.family=multiplicative, data.family=entangled, data.family=periodic, data.family=switching]
  instances: 32
stress_with_gaps:
  label: Stress, with gaps
  overrides: data=gaps data.source.n=500
  variants: [data.source.family=post_nonlinear, data.source.family=neural, data.source.family=threshold,
             data.source.family=limiting]
  instances: 80

series_development:
  label: Series, development half
  overrides: data=series
  variants: [data.family=autoregressive, data.family=long_delays, data.family=feedback, data.family=panel]
  instances: 40
series_sealed:
  label: Series, sealed half
  overrides: data=series
  variants: [data.family=counts, data.family=regimes, data.family=oscillators, data.family=gated]
  instances: 40

known_effects: {label: Known effects, overrides: data=known_effects}

tuebingen_pairs:
  label: Tübingen pairs
  overrides: data=tuebingen
  variants: [data.number=1, data.number=2, data.number=3, data.number=4, data.number=5, data.number=6,
             data.number=7, data.number=8, data.number=9, data.number=10, data.number=11, data.number=12,
             data.number=13, data.number=14, data.number=15, data.number=16, data.number=17, data.number=18,
             data.number=19, data.number=20, data.number=21, data.number=22, data.number=23, data.number=24,
             data.number=25, data.number=26, data.number=27, data.number=28, data.number=29, data.number=30,
             data.number=31, data.number=32, data.number=33, data.number=34, data.number=35, data.number=36,
             data.number=37, data.number=38, data.number=39, data.number=40, data.number=41, data.number=42,
             data.number=43, data.number=44, data.number=45, data.number=46, data.number=47, data.number=48,
             data.number=49, data.number=50, data.number=51, data.number=52, data.number=53, data.number=54,
             data.number=55, data.number=56, data.number=57, data.number=58, data.number=59, data.number=60,
             data.number=61, data.number=62, data.number=63, data.number=64, data.number=65, data.number=66,
             data.number=67, data.number=68, data.number=69, data.number=70, data.number=71, data.number=72,
             data.number=73, data.number=74, data.number=75, data.number=76, data.number=77, data.number=78,
             data.number=79, data.number=80, data.number=81, data.number=82, data.number=83, data.number=84,
             data.number=85, data.number=86, data.number=87, data.number=88, data.number=89, data.number=90,
             data.number=91, data.number=92, data.number=93, data.number=94, data.number=95, data.number=96,
             data.number=97, data.number=98, data.number=99, data.number=100, data.number=101, data.number=102]
  instances: 102

# The development cases are not distributed with TACTIC. Their jobs run only if data.path names their folder, but
# their tables are built from the records without it.
development_cases:
  label: Development cases
  overrides: data=cases data.environments=true
  needs: data.path
  variants: [data.name=bnlearn__alarm, data.name=bnlearn__asia, data.name=bnlearn__child,
             data.name=bnlearn__ecoli70, data.name=bnlearn__healthcare, data.name=bnlearn__sangiovese,
             data.name=danube__daily, data.name=danube__flood_events, data.name=dream4__knockouts10_1,
             data.name=dream4__knockouts10_2, data.name=dream4__knockouts10_3, data.name=dream4__knockouts10_4,
             data.name=dream4__knockouts10_5, data.name=dream4__multifactorial100_1,
             data.name=dream4__multifactorial100_2, data.name=dream4__multifactorial100_3,
             data.name=dream4__multifactorial100_4, data.name=fmri_feedback__network1_amp,
             data.name=fmri_feedback__network2_amp, data.name=fmri_feedback__network3_amp,
             data.name=fmri_feedback__network4_amp, data.name=fmri_feedback__network5_amp,
             data.name=fmri_feedback__network6_amp, data.name=fmri_feedback__network7_amp,
             data.name=fmri_feedback__network8_amp_amp, data.name=fmri_feedback__network9_amp_amp,
             data.name=itmonitoring__antivirus_1, data.name=itmonitoring__antivirus_2,
             data.name=itmonitoring__middleware_1, data.name=itmonitoring__middleware_2,
             data.name=itmonitoring__storm, data.name=itmonitoring__web_1, data.name=itmonitoring__web_2,
             data.name=jdk__one_run_per_project, data.name=jdk__six_runs_per_project, data.name=neuropathic__pain60,
             data.name=petshop__high_traffic, data.name=petshop__high_traffic_issues,
             data.name=petshop__low_traffic, data.name=petshop__low_traffic_issues, data.name=uci_abalone__mixed,
             data.name=uci_airfoil__self_noise, data.name=uci_auto_mpg__graph, data.name=uci_auto_mpg__tiers,
             data.name=uci_forest_fires__algeria, data.name=uci_htru2__pulsar, data.name=uci_student__performance,
             data.name=uci_wine__red, data.name=uci_wine__white, data.name=uci_yacht__hydrodynamics]
  instances: 50
bnlearn_cases:
  label: Mean
  overrides: data=cases data.environments=true
  needs: data.path
  variants: [data.name=bnlearn__alarm, data.name=bnlearn__asia, data.name=bnlearn__child,
             data.name=bnlearn__ecoli70, data.name=bnlearn__healthcare, data.name=bnlearn__sangiovese]
  instances: 6
knockout_cases:
  label: DREAM4 knock-outs
  overrides: data=cases
  needs: data.path
  variants: [data.name=dream4__knockouts10_1, data.name=dream4__knockouts10_2, data.name=dream4__knockouts10_3,
             data.name=dream4__knockouts10_4, data.name=dream4__knockouts10_5]
  instances: 5
acyclic_cases:
  label: Development cases with a complete, acyclic graph
  overrides: data=cases data.environments=true
  needs: data.path
  variants: [data.name=bnlearn__alarm, data.name=bnlearn__asia, data.name=bnlearn__child,
             data.name=bnlearn__ecoli70, data.name=bnlearn__healthcare, data.name=bnlearn__sangiovese,
             data.name=danube__daily, data.name=danube__flood_events, data.name=itmonitoring__antivirus_1,
             data.name=itmonitoring__antivirus_2, data.name=itmonitoring__middleware_1,
             data.name=itmonitoring__middleware_2, data.name=itmonitoring__storm, data.name=itmonitoring__web_1,
             data.name=itmonitoring__web_2, data.name=neuropathic__pain60, data.name=petshop__high_traffic,
             data.name=petshop__high_traffic_issues, data.name=petshop__low_traffic,
             data.name=petshop__low_traffic_issues, data.name=uci_auto_mpg__graph]
  instances: 21
development_series:
  label: Development series
  overrides: data=cases data.environments=true
  needs: data.path
  variants: [data.name=cdml__complexity0_d12, data.name=cdml__complexity10_d12, data.name=cdml__complexity20_d12,
             data.name=cdml__complexity30_d12, data.name=danube__daily, data.name=dream3__size10_ecoli1,
             data.name=dream3__size10_ecoli2, data.name=dream3__size10_yeast1, data.name=dream3__size50_ecoli1,
             data.name=dream3__size50_yeast1, data.name=itmonitoring__antivirus_1, data.name=itmonitoring__antivirus_2,
             data.name=itmonitoring__middleware_1, data.name=itmonitoring__middleware_2,
             data.name=itmonitoring__storm, data.name=itmonitoring__web_1, data.name=itmonitoring__web_2,
             data.name=lorenz96__f10_t1000, data.name=lorenz96__f10_t250, data.name=lorenz96__f40_t1000,
             data.name=lorenz96__f40_t250, data.name=petshop__high_traffic, data.name=petshop__low_traffic]
  instances: 23
