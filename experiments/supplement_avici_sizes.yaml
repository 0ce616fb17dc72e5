# These are pretrainings and no jobs, so the store keeps their figures as a file. This command repeats the first line, and
# prints the loss over the last tenth of the steps. The others have 8 blocks, or width=64 head_size=32 hidden=128.
#
#   tactic pretrain out=sizes method=tactic backbone=avici +pretrain=warm_start 'pretrain.columns=[10]' \
#     'pretrain.tables=[400]' pretrain.training.steps=800 backbone.blocks=4 backbone.width=32
title: The training loss of three sizes of AVICI, in each quarter of a pretraining of 800 steps
kind: listing
file: avici_scaling.csv
headings: [Blocks, Width, Seconds, First quarter, Second quarter, Third quarter, Last quarter]
notes:
  - Each size was trained once, on one core, on the same simulated tables of 10 columns.
