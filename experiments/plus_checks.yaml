# A check of a given graph is no job. The file is written by
#
#   python scripts/benchmark_check.py
title: Checks of true graphs, and of the same graphs less one strong edge
kind: listing
file: effects/checks.csv
headings: [Tables, True graphs, Rejected, Edges deleted, Named, Named first]
notes:
  - The tables have 8 columns and, unless it says otherwise, 600 rows. Experiments add 60 rows for each column.
  - An edge is strong if the partial correlation of its ends' ranks, given the target's other parents, is at least 0.3.
