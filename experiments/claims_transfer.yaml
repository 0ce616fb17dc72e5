title: The paper's issue 3. AUROC of a static model over PC
kind: claims
row_heading: Difference
main: true
columns: [rff_g, sachs, syntren_ten]
pooled: false
panels:
  - rows:
      - {method: checkpoint, minus: {method: pc}, label: Our AVICI checkpoint over PC}
      - {method: stand_in, minus: {method: pc}, label: The stand-in over PC}
