title: Readings of the paper, in TACTIC from the stand-in. AUROC
kind: ablation
row_heading: Noise, chains, training
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - method: tactic_stand_in
        label: Standardised, one chain, 150 steps at 0.001
        overrides: generate.noise=standard refine.chains=1 train.steps=150 train.learning_rate=0.001
      - method: tactic_stand_in
        label: Standardised, 20 chains (+), 150 steps at 0.001
        overrides: generate.noise=standard refine.chains=20 refine.graphs=200 train.steps=150 train.learning_rate=0.001
      - method: tactic_stand_in
        label: Own units, one chain, 150 steps at 0.001
        overrides: generate.noise=unit refine.chains=1 train.steps=150 train.learning_rate=0.001
      - method: tactic_stand_in
        label: Own units, 20 chains (+), 150 steps at 0.001
        overrides: generate.noise=unit refine.chains=20 refine.graphs=200 train.steps=150 train.learning_rate=0.001
      - method: tactic_stand_in
        label: Standardised, one chain, 50 steps at 0.0003
        overrides: generate.noise=standard refine.chains=1 train.steps=50 train.learning_rate=0.0003
      - method: tactic_stand_in
        label: Standardised, 20 chains (+), 50 steps at 0.0003
        overrides: generate.noise=standard refine.chains=20 refine.graphs=200 train.steps=50 train.learning_rate=0.0003
      - method: tactic_stand_in
        label: Own units, one chain, 50 steps at 0.0003
        overrides: generate.noise=unit refine.chains=1 train.steps=50 train.learning_rate=0.0003
      - method: tactic_stand_in
        label: Own units, 20 chains (+), 50 steps at 0.0003 (chosen)
        overrides: generate.noise=unit refine.chains=20 refine.graphs=200 train.steps=50 train.learning_rate=0.0003
      - method: tactic_stand_in
        label: Standardised, one chain, 150 steps at 0.0001
        overrides: generate.noise=standard refine.chains=1 train.steps=150 train.learning_rate=0.0001
      - method: tactic_stand_in
        label: Standardised, 20 chains (+), 150 steps at 0.0001
        overrides: generate.noise=standard refine.chains=20 refine.graphs=200 train.steps=150 train.learning_rate=0.0001
      - method: tactic_stand_in
        label: Own units, one chain, 150 steps at 0.0001
        overrides: generate.noise=unit refine.chains=1 train.steps=150 train.learning_rate=0.0001
      - method: tactic_stand_in
        label: Own units, 20 chains (+), 150 steps at 0.0001
        overrides: generate.noise=unit refine.chains=20 refine.graphs=200 train.steps=150 train.learning_rate=0.0001
notes:
  - The first row is what method=tactic does by default. The row with the best mean over the three families was chosen for the stand-in's other tables.
  - The paper gives the noise as N(0, 1), without saying in which units, and gives neither the rate nor the length of training.
  - (+) goes beyond the paper's text, which describes one refinement. Its Table 10 also suggests one chain.
