"""Fewer rows of a long table, for work whose cost must be bounded."""

import numpy as np

from tactic.arrays import Ints
from tactic.tables.table import Table


def sampled_rows(rows: int, most: int) -> Ints:
    """Return all row numbers, or always the same `most` of them, in their order."""
    return np.sort(np.random.default_rng(0).choice(rows, min(rows, most), replace=False))


def sampled(table: Table, most: int) -> Table:
    """Return the table, or `most` of its rows if it has more."""
    return table if table.n <= most else table.select_rows(sampled_rows(table.n, most))
