"""Families of random functions from a node's parents to the node."""
