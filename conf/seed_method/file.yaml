_target_: tactic.methods.seeds.EdgeListFile
path: ???  # a CSV file of source,target rows
