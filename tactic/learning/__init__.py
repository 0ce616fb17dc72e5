"""Backbones, the training loop and checkpoints."""
