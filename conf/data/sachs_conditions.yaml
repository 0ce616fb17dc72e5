_target_: SachsConditions
environments: true  # false pools the rows
