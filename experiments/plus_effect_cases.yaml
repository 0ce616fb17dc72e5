# These answers start from each case's knowledge file and run DoWhy, so they are no jobs. The file is written by
#
#   python scripts/benchmark_effect_cases.py CASES_FOLDER DOWHY_PYTHON
title: The mean error of total effects on the development cases
kind: listing
file: effects/cases.csv
headings: [Source, TACTIC+, DoWhy on our chosen graph, No adjustment, Intervals that cover the truth]
notes:
  - Errors are in standard deviations of the outcome. ACIC, IHDP and LaLonde have knowledge files, and the others none.
