"""The total effect of one column on another, averaged over the graphs that the probabilities allow."""
