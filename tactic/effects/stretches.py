"""Fewer rows of a long series or panel, in unbroken stretches, so that most rows keep their past."""

import numpy as np

from tactic.tables.row_samples import keeping_rows
from tactic.tables.table import Table

_SHORTEST_STRETCH = 100
_LAGS_PER_STRETCH = 5


def in_stretches(table: Table, most_rows: int, max_lag: int = 0) -> Table:
    """Return the table, or at most `most_rows` of its rows in stretches that are spread over its length.

    The rows keep their subjects' numbers and their times, which show where rows were left out.
    """
    if table.n <= most_rows:
        return table
    count = max(most_rows // max(_SHORTEST_STRETCH, _LAGS_PER_STRETCH * max_lag), 1)
    length = most_rows // count
    starts = np.linspace(0, table.n - length, count).astype(int)
    return keeping_rows(table, (starts[:, None] + np.arange(length)).ravel())
