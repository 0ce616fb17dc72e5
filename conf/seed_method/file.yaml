_target_: EdgeListFile
path: ???  # a CSV file of source,target rows
