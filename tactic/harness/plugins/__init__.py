"""A user's own parts: the folder that holds them, and the code that a job's key depends on."""
