# The rows that the definitions choose from.
pc: {label: PC, overrides: method=pc}
ges: {label: GES, overrides: method=ges}
notears: {label: NOTEARS, overrides: method=notears}
resit: {label: RESIT, overrides: method=resit}
score: {label: SCORE, overrides: method=score}
nogam: {label: NoGAM, overrides: method=nogam}
scm_v0: {label: AVICI (scm-v0), overrides: method=avici_pretrained}

small_checkpoint: {label: "Our smallest AVICI, static", overrides: method=pretrained backbone=avici init=shipped}
checkpoint: {label: "Our AVICI checkpoint, static", overrides: method=pretrained backbone=deep_avici init=shipped}
tactic:
  label: TACTIC (NOTEARS)
  overrides: method=tactic backbone=deep_avici seed_method=notears
  # The noise and the chains of the best row of readings.yaml. The scale has the training.
  defaults: &search generate.noise=unit refine.chains=auto
tactic_random:
  label: TACTIC (random)
  overrides: method=tactic backbone=deep_avici seed_method=random
  defaults: *search
tactic_dense:
  label: TACTIC (NOTEARS-s)
  overrides: method=tactic backbone=deep_avici seed_method=notears refine.sparsity=0
  defaults: *search
tactic_scratch:
  label: TACTIC (NOTEARS), from scratch
  overrides: method=tactic backbone=deep_avici seed_method=notears init=scratch
  defaults: *search
tactic_pair: {label: "TACTIC (NOTEARS), pair backbone", overrides: method=tactic backbone=pair}
stand_in: {label: "Stand-in for scm-v0, static", overrides: method=pretrained backbone=pair init=stand_in}
tactic_stand_in:
  label: TACTIC (NOTEARS), stand-in
  overrides: method=tactic backbone=pair init=stand_in seed_method=notears
  # The best row of readings.yaml.
  defaults: &reading generate.noise=unit refine.chains=auto train.steps=50 train.learning_rate=0.0003
tactic_stand_in_random:
  label: TACTIC (random), stand-in
  overrides: method=tactic backbone=pair init=stand_in seed_method=random
  defaults: *reading
tactic_stand_in_dense:
  label: TACTIC (NOTEARS-s), stand-in
  overrides: method=tactic backbone=pair init=stand_in seed_method=notears refine.sparsity=0
  defaults: *reading
tactic_stand_in_residuals:
  label: TACTIC (NOTEARS), stand-in, resampled residuals
  overrides: method=tactic backbone=pair init=stand_in seed_method=notears generate.noise=residuals
  defaults: *reading
posterior_stand_in:
  label: The stand-in, trained on TACTIC+'s search
  overrides: method=posterior_tactic backbone=pair init=stand_in
  defaults: train.steps=50 train.learning_rate=0.0003
tactic_plus: {label: TACTIC+, overrides: method=tactic_plus backbone=pair init=shipped}
supergraph: {label: Supergraphs of the truth, overrides: method=supergraph backbone=avici}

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
