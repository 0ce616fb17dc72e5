title: The suite of simulated series
columns:
  - {data: series_development, label: "AUROC, development half", value: auroc_offdiag}
  - {data: series_development, label: "F1, development half", value: graph_f1}
  - {data: series_development, label: "True lags, development half", value: pooled_lag_accuracy}
  - {data: series_sealed, label: "AUROC, sealed half", value: auroc_offdiag}
  - {data: series_sealed, label: "F1, sealed half", value: graph_f1}
  - {data: series_sealed, label: "True lags, sealed half", value: pooled_lag_accuracy}
panels:
  - rows: [{method: tactic_plus, note: ""}, granger, var_lingam, pcmci]
notes:
  - Each half has four families, with ten test instances each, of 10 columns and 500 rows. No setting was chosen on the sealed half.
  - An edge is true if it acts at any lag, and AUROC leaves out the diagonal. True lags are the share of the true edges found that have one, pooled over the instances.
  - The baselines take their default of three lags, which is less than some families' delays.
