"""`tactic compare`: from the jobs of any sweep to a table and a plot."""
