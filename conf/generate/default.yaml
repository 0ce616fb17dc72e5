_target_: tactic.parts.Generation
# standard: N(0, 1) on standardised columns | unit: in the data's own units | fitted: Gaussian | residuals: resampled
noise: standard
max_rows: 1000  # rows that the network sees at once; the search always uses the whole table
