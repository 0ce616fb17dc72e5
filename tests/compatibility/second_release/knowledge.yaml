exogenous: [region]
tiers:
  - [rain]
  - [soil, crop]
interventions:
  control: []
  watered: [soil]
