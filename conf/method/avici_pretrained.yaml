_target_: tactic.parts.PretrainedAvici
checkpoint: scm-v0  # from Hugging Face; or a folder with kwargs.json and a .pkl file
max_rows: 2000  # a longer table is read in parts
