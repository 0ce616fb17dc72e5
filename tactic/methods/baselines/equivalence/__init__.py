"""Baselines that find an equivalence class of graphs."""
