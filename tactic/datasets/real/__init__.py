"""Measured and third-party tables."""
