"""From a config to a job, its stored result and its W&B run."""
