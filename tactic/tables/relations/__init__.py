"""Columns that follow from others: constants, duplicates, computed columns and shares of a whole."""
