"""The `tactic` command."""
