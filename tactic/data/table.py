from tactic.tables.table import Table, standardise

__all__ = ["Table", "standardise"]
