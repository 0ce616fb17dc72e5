"""A network over statistics of pairs of columns."""
