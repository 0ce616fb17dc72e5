# These answers start from the true graph, so they are no jobs. The file is written by
#
#   python scripts/benchmark_series_effects.py
title: Effects in linear series and panels, given the true graph
kind: listing
file: effects/series_effects.csv
headings: [Tables, Count, Covered, No end value, True size, Error, Width, Steps covered (%)]
notes:
  - The tables have 6 columns and about 500 rows, or 320 without delays. They are drawn from validation seeds.
  - Covered counts the 95% intervals that hold the value in the end, or that after 40 or 20 steps where none is given.
  - The true size, the error and the interval's width are medians, for a rise of 1 in the cause.
