"""The response of a series, step by step, to a lasting change of one column."""
