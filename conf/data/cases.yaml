_target_: tactic.parts.Case
path: ???  # holds a folder for each case
name: ???  # one of those folders; 'data.name=glob(*)' sweeps them all
environments: true  # false pools the rows
