title: Other training from the stand-in, with noise in the data's own units and 20 chains. AUROC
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
      - method: tactic_stand_in
        label: Muon (+), 100 steps at 0.0005
        overrides: generate.noise=unit refine.chains=20 refine.graphs=200 +train.muon=true train.steps=100 train.learning_rate=0.0005
      - method: tactic_stand_in
        label: 50 steps at 0.0003, with 100 chains
        overrides: generate.noise=unit refine.chains=100 refine.graphs=200 train.steps=50 train.learning_rate=0.0003
notes:
  - This comparison was run after the first row had been chosen and scored on test seeds. No row is clearly better, so the choice stands.
  - (+) goes beyond the paper's text.
