"""Table reading, generators and benchmark sets."""
