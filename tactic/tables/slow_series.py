"""Tell whether a table's rows are alike because they are close in time, which makes them no copies."""

import numpy as np

from tactic.tables.table import Table, standardise

JUDGED_ROWS = 5000
FEWEST_COLUMNS = 3
"""Sorting makes one column move slowly, and with it a second that is its conversion."""
JUMP, FEW_JUMPS = 0.5, 0.02
"""A column jumps if it moves by this many standard deviations, as a slow one does in this share of rows."""


def has_clock(table: Table) -> bool:
    """Say whether the table came with times, as opposed to having none or having its rows counted."""
    return table.time is not None and table.time.unit != ""


def moves_slowly(table: Table) -> bool:
    """Say whether nearly every row is close to the row above it, in the typical column that has an order."""
    values = table.values[:JUDGED_ROWS, ~table.unordered]
    values = values[~np.isnan(values).any(axis=1)]
    if table.serial is False or len(values) < 1 / FEW_JUMPS or values.shape[1] < FEWEST_COLUMNS:
        return False
    z = standardise(values)
    jumps = (np.abs(np.diff(z[:, z.any(axis=0)], axis=0)) > JUMP).mean(axis=0)
    # A column that is nearly always the same seldom jumps, whatever the order of the rows.
    is_slow = (jumps < FEW_JUMPS) & (np.mean(np.abs(z[:, z.any(axis=0)]) > JUMP, axis=0) > 10 * FEW_JUMPS)
    return bool(is_slow.sum() >= max(FEWEST_COLUMNS, 0.75 * len(is_slow)))
