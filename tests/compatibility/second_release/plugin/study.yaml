title: Partial correlation against rank correlation. AUROC
instances: 5
columns:
  - {data: synthetic, label: Saturating, overrides: mechanism=saturating}
  - linear_u
panels:
  - rows:
      - {method: partial, label: Partial correlation}
      - spearman
      - {method: partial, label: Gain, minus: spearman}
