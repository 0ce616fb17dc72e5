"""Metrics of a result against a known graph."""
