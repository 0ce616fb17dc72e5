_target_: Generation
noise: standard  # standard: N(0, 1) on standardised columns | fitted: Gaussian | residuals: resampled
max_rows: 1000  # rows that the network sees at once; the search always uses the whole table
