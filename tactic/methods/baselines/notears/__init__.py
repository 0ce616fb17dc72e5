"""Linear NOTEARS."""
