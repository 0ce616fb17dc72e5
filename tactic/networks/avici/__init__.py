"""AVICI: a transformer over rows and variables."""
