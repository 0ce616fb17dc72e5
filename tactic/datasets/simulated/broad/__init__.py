"""The pretraining distribution: graphs, mechanisms, noise and measurement faults, all drawn at random."""
