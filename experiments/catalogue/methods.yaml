# The rows that the definitions choose from.
pc: {label: PC, overrides: method=pc}
ges: {label: GES, overrides: method=ges}
notears: {label: NOTEARS, overrides: method=notears}
resit: {label: RESIT, overrides: method=resit}
score: {label: SCORE, overrides: method=score}
nogam: {label: NoGAM, overrides: method=nogam}
scm_v0:
  label: AVICI (scm-v0)
  overrides: method=avici_pretrained
  if_missing: The store holds no run with AVICI's published scm-v0 weights. tactic reproduce downloads them from Hugging Face, which refused the machines that made our results.

tactic:
  label: TACTIC (NOTEARS)
  overrides: method=tactic
  note: &departures Our TACTIC departs from the paper's text in three ways. It searches with 20 chains, draws noise of the fitted scale, and averages its network's log-odds with those of the edge frequency, which is the share of the searched graphs that have the edge.
tactic_random: {label: TACTIC (random), overrides: +experiment=random_seed, note: *departures}
tactic_dense: {label: TACTIC (NOTEARS-s), overrides: +experiment=no_sparsity, note: *departures}
as_written:
  label: TACTIC (NOTEARS), as written
  overrides: +experiment=as_written
  note: As written, TACTIC has one chain and N(0, 1) noise, and its answer is the network's alone.
checkpoint:
  label: Our pretrained AVICI, static
  overrides: method=pretrained backbone=deep_avici
  note: Our pretrained AVICI is the small network that TACTIC starts from. It has seen linear and RFF mechanisms with Gaussian and Laplace noise.
stand_in:
  label: Stand-in for scm-v0, static
  overrides: method=pretrained backbone=pair init=stand_in
  note: The stand-in takes the place of scm-v0. It is a network of our pair backbone that was pretrained on RFF mechanisms alone, and is not trained at test time.
tactic_stand_in:
  label: TACTIC (NOTEARS), from the stand-in
  overrides: +experiment=stand_in
  note: From a pair network, TACTIC searches with 20 chains and draws N(0, 1) noise, and its answer is the network's alone.
tactic_plus:
  label: TACTIC+
  overrides: method=tactic_plus backbone=pair init=shipped
  note: TACTIC+ is our own method. Its pretraining includes RFF_G, Linear_U and Chebyshev_G, so these columns are no shift for it.
supergraph: {label: Supergraphs of the truth, overrides: method=supergraph backbone=avici}

granger: {label: Granger test, overrides: method=granger}
var_lingam: {label: VAR-LiNGAM, overrides: method=var_lingam}
pcmci: {label: PCMCI, overrides: method=pcmci method.max_columns=25}
tier_regression: {label: Regression on earlier tiers, overrides: method=true_tiers method@method.inner=tier_regression}
tactic_plus_with_tiers:
  label: TACTIC+, given the tiers
  overrides: method=true_tiers method@method.inner=tactic_plus backbone=pair init=shipped

spearman: {label: "Control: rank correlation", overrides: method=spearman}
var_sort: {label: "Control: sort by variance", overrides: method=var_sort}
r2_sort: {label: "Control: sort by R²", overrides: method=r2_sort}
random: {label: "Control: random graph", overrides: method=random}
empty: {label: "Control: empty graph", overrides: method=empty}

iid: {label: i.i.d., overrides: method=static shift=iid}
graph_shift: {label: Graph shift, overrides: method=static shift=graph}
noise_shift: {label: Noise shift, overrides: method=static shift=noise}
mechanism_shift: {label: Mechanism shift, overrides: method=static shift=mechanism}
mixed: {label: Component-mixed, overrides: method=static shift=mixed}
