title: The stress suite, whose mechanisms break the baselines' assumptions
columns:
  - {data: stress_development, label: "AUROC, development half"}
  - {data: stress_development, label: "F1, development half", value: graph_f1}
  - {data: stress_sealed, label: "AUROC, sealed half"}
  - {data: stress_sealed, label: "F1, sealed half", value: graph_f1}
panels:
  - rows:
      - {method: tactic_plus, note: ""}
      - {method: cam, label: CAM}
      - score
      - nogam
      - resit
      - {method: direct_lingam, label: DirectLiNGAM}
      - {method: boss, label: BOSS}
      - ges
      - pc
      - notears
      - r2_sort
      - var_sort
      - spearman
      - random
      - empty
notes:
  - Each half has four families, with eight test instances each. No setting was chosen on the sealed half. Some families resemble ones that TACTIC+ was pretrained on.
  - Most baselines give only 0 or 1, which lowers their AUROC. F1, which is that of the chosen graph, is fairer to them.
