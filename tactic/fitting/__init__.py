"""Structure-induced mechanisms: fit a node on its parents, sample from a fitted model."""
