title: The rate and length of training, with noise in the data's own units and 20 chains. AUROC
kind: ablation
row_heading: Training
main: true
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - method: tactic_stand_in
        label: 50 steps at 0.0003
        overrides: generate.noise=unit refine.chains=20 refine.graphs=200 train.steps=50 train.learning_rate=0.0003
      - method: tactic_stand_in
        label: 150 steps at 0.001
        overrides: generate.noise=unit refine.chains=20 refine.graphs=200 train.steps=150 train.learning_rate=0.001
      - method: tactic_stand_in
        label: 150 steps at 0.003
        overrides: generate.noise=unit refine.chains=20 refine.graphs=200 train.steps=150 train.learning_rate=0.003
notes:
  - This comparison was run after the first row had been chosen and scored on test seeds. It left the choice as it was.
