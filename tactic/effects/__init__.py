"""Direct effects of a graph's edges, total effects, and checks of a graph against a table."""
