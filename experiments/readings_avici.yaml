title: The optimiser, rate and length of training from our AVICI checkpoint. AUROC
kind: ablation
row_heading: Training
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - method: tactic
        label: Adam, 50 steps of 8 at 0.0003
        overrides: train.muon=false train.steps=50 train.batch=8 train.learning_rate=0.0003
      - method: tactic
        label: Adam, 150 steps of 8 at 0.001
        overrides: train.muon=false train.steps=150 train.batch=8 train.learning_rate=0.001
      - method: tactic
        label: Muon (+), 300 steps of 4 at 0.001
        overrides: train.muon=true train.steps=300 train.batch=4 train.learning_rate=0.001
      - method: tactic
        label: Muon (+), 300 steps of 4 at 0.003
        overrides: train.muon=true train.steps=300 train.batch=4 train.learning_rate=0.003
      - method: tactic
        label: Muon (+), 600 steps of 4 at 0.001 (chosen)
        overrides: train.muon=true train.steps=600 train.batch=4 train.learning_rate=0.001
notes:
  - Every row has noise in the data's own units and 20 chains. The row with the best mean over the three families was chosen for the other tables.
  - Changes are from the first row.
  - (+) goes beyond the paper's text, which names no optimiser.
