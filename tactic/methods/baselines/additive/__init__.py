"""Baselines that assume additive noise, and their estimators."""
