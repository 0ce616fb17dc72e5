"""What `import tactic` offers."""
