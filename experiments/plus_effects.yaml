title: Total effects on simulated tables, with no knowledge
row_heading: TACTIC+
columns:
  - {data: known_effects, label: Linear Gaussian, overrides: data.family=linear_gaussian, instances: 20}
  - {data: known_effects, label: Linear, overrides: data.family=linear, instances: 20}
  - {data: known_effects, label: Curved, overrides: data.family=curved, instances: 20}
  - {data: known_effects, label: Interacting, overrides: data.family=interacting, instances: 20}
  - {data: known_effects, label: Mixed, overrides: data.family=mixed, instances: 20}
  - data: known_effects
    label: All
    instances: 100
    variants: [data.family=linear_gaussian, data.family=linear, data.family=curved, data.family=interacting,
               data.family=mixed]
panels:
  - rows:
      - {method: tactic_plus, label: RMSE, value: effect_rmse, note: ""}
      - {method: tactic_plus, label: RMSE of the chosen graph alone, value: graph_effect_rmse, note: ""}
      - {method: tactic_plus, label: Intervals that cover the truth, value: effect_coverage, note: ""}
      - {method: tactic_plus, label: "The same, where there is an effect", value: effect_coverage_nonzero, note: ""}
notes:
  - Each table has 8 columns, 600 rows and four questions, of which two have an effect.
  - The RMSE is in hundredths of the outcome's standard deviation. The intervals are at 95%.
