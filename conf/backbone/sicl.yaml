_target_: tactic.parts.Sicl
blocks: ${scale.sicl.blocks}
width: ${scale.sicl.width}
heads: ${scale.sicl.heads}
head_size: ${scale.sicl.head_size}
hidden: ${scale.sicl.hidden}
pair_width: ${scale.sicl.pair_width}
pair_hidden: ${scale.sicl.pair_hidden}
dropout: ${scale.sicl.dropout}
rows: ${scale.sicl.rows}  # of each data set in a training step, or null for all
pooling: ${oc.select:scale.sicl.pooling,max}  # over the rows: max, as published | mean
target: cpdag  # cpdag: the skeleton and the v-structures | skeleton
