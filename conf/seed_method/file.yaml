_target_: tactic.parts.EdgeListFile
path: ???  # a CSV file of source,target rows
