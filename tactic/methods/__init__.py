"""Causal discovery methods: each maps (table, knowledge, rng) to a Discovery."""
