# The distribution that the shipped networks were pretrained on. n: null draws the number of rows.
_target_: Broad
d: 10
n: null
paper_share: 0.25
