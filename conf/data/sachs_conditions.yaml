_target_: tactic.parts.SachsConditions
environments: true  # false pools the rows
