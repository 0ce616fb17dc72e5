_target_: tactic.parts.Generation
# fitted: Gaussian, of the fitted scale | residuals: resampled
# unit: N(0, 1) in the data's own units | standard: N(0, 1) on standardised columns
noise: fitted
max_rows: 1000  # rows that the network sees at once; the search always uses the whole table
