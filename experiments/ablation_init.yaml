title: The starting weights, in TACTIC from the stand-in. AUROC
kind: ablation
row_heading: Start
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - defaults: split=validation
    rows:
      - {method: tactic_stand_in, label: "The stand-in (default)"}
      - {method: tactic_stand_in, label: "From scratch", overrides: init=scratch train.steps=150 train.learning_rate=0.001}
      - {method: tactic_stand_in, label: "A prior of all three families", overrides: init=shipped}
notes:
  - From scratch, the network trains for 150 steps at 0.001, where the others take 50 at 0.0003.
