"""Scores of graphs, and searches over them."""
