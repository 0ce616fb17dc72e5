# A check of a given graph is no job. The file is written by
#
#   python scripts/benchmark_series_effects.py
title: Checks of true graphs of linear series and panels, and of the same graphs with two faults
kind: listing
file: effects/series_checks.csv
headings: [Tables, True graphs, Rejected, Rejected without lags, Missing edge named with its lag, False edge seen]
notes:
  - The faulty graph gives no lags. It lacks an edge with a weight of 0.3 to 0.7, and has one between unrelated columns.
