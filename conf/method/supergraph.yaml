# The study of the paper's Table 9. It is told the true graph, so it discovers nothing.
# +method.fixed=true draws the extra edges once for all the data sets.
_target_: tactic.parts.SupergraphStudy
extra_edges: 0
graphs: ${refine.graphs}
fitter: ${fitter}
ad: ${ad}
generate:
  _target_: tactic.parts.Generation
  noise: fitted
  max_rows: ${generate.max_rows}
backbone: ${backbone}
train: ${train}
init: ${init}
