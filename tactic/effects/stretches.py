"""Fewer rows of a long series or panel, in unbroken stretches, so that most rows keep their past."""

from dataclasses import replace

import numpy as np

from tactic.arrays import Ints
from tactic.tables.table import Table, Time
from tactic.tables.timeline import Timeline

_SHORTEST_STRETCH = 100
_LAGS_PER_STRETCH = 5
_MOST_STALE_STEPS = 3
"""A value stands in for so many later steps that have no row, as Friday's does over a long weekend."""


def in_stretches(table: Table, most_rows: int, max_lag: int = 0) -> Table:
    """Return the table, or at most `most_rows` of its rows in stretches that are spread over its length.

    The rows keep their subjects' numbers and their times, which show where rows were left out.
    """
    if table.n <= most_rows:
        return table
    if table.time is None and max_lag:
        table = replace(table, time=Time(Timeline.of(table).steps))
    count = max(most_rows // max(_SHORTEST_STRETCH, _LAGS_PER_STRETCH * max_lag), 1)
    length = most_rows // count
    starts = np.linspace(0, table.n - length, count).astype(int)
    return table.select_rows((starts[:, None] + np.arange(length)).ravel())


def recent_past(timeline: Timeline, lag: int) -> Ints:
    """Return the row that lies `lag` steps before each row, or -1 if its run has none near that time."""
    earlier = timeline.before(lag)
    is_recent = timeline.steps - timeline.steps[earlier] <= lag + _MOST_STALE_STEPS
    return np.where(timeline.has_past(lag) & is_recent, earlier, -1)
