title: TACTIC+ and the baselines on the development series
kind: sources
columns: [development_series]
panels:
  - rows:
      - {method: tactic_plus, note: ""}
      - {method: granger, overrides: timeout=120}
      - {method: var_lingam, overrides: timeout=120}
      - {method: pcmci, overrides: timeout=120}
notes:
  - Rates are in percent, and are averaged within each source and then over the sources. An edge is true if it acts at any lag. AUROC leaves out the diagonal.
  - Only cdml has true lags. Their share is pooled over its cases.
  - The baselines take three lags, or one on dream3 and petshop, whose series are short. TACTIC+ is not told that the rows are in order of time, but was developed with these cases in view.
  - A case is unanswered if the method refused it, or if a baseline was stopped after 120 seconds. It then counts as a graph without edges. PCMCI is given no case of more than 25 columns, which leaves out danube, petshop and two cases of dream3.
