title: Static models of one family, before and after test-time training. AUROC
kind: repair_figure
row_heading: Model
main: true
columns: [rff_g, linear_u, chebyshev_g]
panels:
  - title: Trained on RFF (the stand-in)
    overrides: init=stand_in
    unpooled: RFF_G
    rows: &rows
      - &static {method: stand_in, label: Static}
      - &paper_frequency {method: tactic_stand_in, label: "Frequency, paper's search", value: stage.frequency.auroc}
      - {method: tactic_stand_in, label: "Trained, paper's search"}
      - &plus_frequency {method: posterior_stand_in, label: "Frequency, TACTIC+'s search", value: stage.frequency.auroc}
      - {method: posterior_stand_in, label: "Trained, TACTIC+'s search"}
      - {method: tactic_stand_in, minus: *static, label: "Over static, paper's search"}
      - {method: posterior_stand_in, minus: *static, label: "Over static, TACTIC+'s search"}
      - {method: tactic_stand_in, minus: *paper_frequency, label: "Over frequency, paper's search"}
      - {method: posterior_stand_in, minus: *plus_frequency, label: "Over frequency, TACTIC+'s search"}
  - title: Trained on Linear_U
    overrides: init=linear_only
    unpooled: Linear_U
    rows: *rows
  - title: Trained on Chebyshev_G
    overrides: init=chebyshev_only
    unpooled: Chebyshev_G
    rows: *rows
notes:
  - Frequency is each edge's share of the training graphs, with no network.
  - Pooled leaves out the family that the model was trained on, so it measures the repair of a shift.
  - The paper's search takes the reading that did best on validation seeds. TACTIC+'s search takes its candidate parents from the static model, and resamples residuals for noise.
  - Each static model is a pair network that was trained once.
