_target_: tactic.parts.Avici
blocks: ${scale.avici.blocks}
width: ${scale.avici.width}
heads: ${scale.avici.heads}
head_size: ${scale.avici.head_size}
hidden: ${scale.avici.hidden}
dropout: ${scale.avici.dropout}
rows: ${scale.avici.rows}  # of each data set in a training step, or null for all
update: ${scale.avici.update}  # lamb | adam
acyclicity: 0.0  # the weight of the spectral-radius penalty
