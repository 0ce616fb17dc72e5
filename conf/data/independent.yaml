# Independent rows: gaussian, skewed, heavy_tailed, counts.
# Rows that depend on each other: random_walks, shared_season, shared_trend, subject_offsets (ten rows a subject).
_target_: tactic.parts.Independent
family: gaussian
d: 10
n: 200
