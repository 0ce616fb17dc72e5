"""Running jobs: in this process, in workers or on a cluster, each with its W&B run."""
