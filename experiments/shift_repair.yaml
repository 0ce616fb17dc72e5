title: AUROC of networks pretrained on one family, before and after test-time training
kind: repair_figure
row_heading: Scores
main: true
columns: [rff_g, linear_u, chebyshev_g]
panels:
  # The figure draws the first two rows of each panel.
  - title: Pretrained on RFF
    overrides: init=stand_in
    unpooled: RFF_G
    rows: &rows
      - &before {method: stand_in, label: Before test-time training}
      - {method: tactic_stand_in, label: After test-time training}
      - {method: tactic_stand_in, minus: *before, label: After minus before}
      - method: tactic_stand_in
        minus: {method: tactic_stand_in, value: stage.frequency.auroc}
        label: After minus edge frequency
  - title: Pretrained on Linear_U
    overrides: init=linear_only
    unpooled: Linear_U
    rows: *rows
  - title: Pretrained on Chebyshev_G
    overrides: init=chebyshev_only
    unpooled: Chebyshev_G
    rows: *rows
notes:
  - The edge frequency is the share of the searched graphs that have the edge. It needs no network.
  - The pooled column leaves out the family that the network was pretrained on, so it measures the repair of a shift.
  - Each network has our pair backbone, and was pretrained once. The first is the stand-in for scm-v0.
