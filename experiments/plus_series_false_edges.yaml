title: The number of edges found among ten series of which none causes another, which should be 0
instances: 20
columns:
  - {data: independent, label: Random walks, overrides: data.family=random_walks data.n=300}
  - {data: independent, label: A shared season, overrides: data.family=shared_season data.n=300}
  - {data: independent, label: A shared trend, overrides: data.family=shared_trend data.n=300}
  - {data: independent, label: Subjects' offsets, overrides: data.family=subject_offsets data.n=300}
panels:
  - value: false_edges
    rows: [{method: tactic_plus, note: ""}, granger, var_lingam, pcmci]
notes:
  - The tables have 300 rows, which in the last column are ten visits of each of 30 subjects. Methods are told the subjects, and nothing else.
  - The baselines remove no trend, season or offset. At their default levels, chance alone would give the Granger test 4.5 edges, and PCMCI about 2.7.
