title: What each departure from the paper's text is worth, as the default's AUROC minus that without it
row_heading: Departure
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {label: "20 chains, not one", method: tactic, minus: {method: tactic, overrides: refine.chains=1}}
      - {label: "Noise of the fitted scale, not N(0, 1)", method: tactic, minus: {method: tactic, overrides: generate.noise=unit}}
      - {label: Edge frequency averaged in, method: tactic, minus: {method: tactic, value: stage.network.auroc}}
      - {label: All three, method: tactic, minus: as_written}
