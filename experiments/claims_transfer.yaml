title: Whether a static network keeps its lead over PC on real data (the paper's issue 3), in AUROC
kind: claims
row_heading: Difference
main: true
columns: [rff_g, sachs, syntren_ten]
pooled: false
panels:
  - rows:
      - {method: checkpoint, minus: pc, label: Our pretrained AVICI minus PC}
      - {method: stand_in, minus: pc, label: The stand-in for scm-v0 minus PC}
notes:
  - Each verdict is on the claim that the network leads. The paper finds that scm-v0 leads on RFF_G, and not on Sachs.
