title: The calibration of TACTIC+ on simulated tables
columns:
  - {data: broad, label: Calibration error, value: pooled_calibration_error, instances: 40}
  - {data: synthetic, label: "Linear Gaussian pair, true direction", value: true_direction_score, instances: 30,
     overrides: &pair mechanism=linear noise=gaussian graph=sf data.d=2}
  - {data: synthetic, label: "Linear Gaussian pair, reverse direction", value: reverse_direction_score, instances: 30,
     overrides: *pair}
panels:
  - overrides: split=validation
    rows: [{method: tactic_plus, note: ""}]
notes:
  - The calibration error is the mean gap between probability and frequency, over all pairs of columns in tables from the broad simulator.
  - The data cannot tell the direction of a linear Gaussian pair, so both directions should get a probability near 0.5.
