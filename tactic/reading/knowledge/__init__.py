"""What the user says about the graph and the experiments, by name."""
