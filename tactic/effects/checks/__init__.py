"""Checks of a graph against a table: what it leaves unexplained, and what the data say of each edge."""
