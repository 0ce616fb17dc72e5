"""Pretraining tables as untidy as real ones: hidden causes, dependent rows, categories, gaps, experiments."""
