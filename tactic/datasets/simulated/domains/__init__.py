"""Simulators shaped like the tables of particular fields of work."""
