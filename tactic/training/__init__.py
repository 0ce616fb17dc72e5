"""The training loop, and pretraining."""
