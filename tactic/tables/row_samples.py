"""Take some of a table's rows in such a way that lags stay right."""

from dataclasses import replace

import numpy as np

from tactic.arrays import Bools, Ints
from tactic.tables.contrasts import level_codes
from tactic.tables.table import Table, Time
from tactic.tables.timeline import Timeline

FEWEST_SUBJECTS = 5
"""With fewer subjects, a subsample takes part of each."""
STRETCHES = 11
"""A series is cut into this many stretches, of which a subsample takes some."""


def keeping_rows(table: Table, rows: Ints | Bools) -> Table:
    """Return the table of these `rows`, in which a time shows where the others were.

    If the table had no time, its rows are counted. Such a time has no unit.
    """
    kept = table.select_rows(rows)
    if table.time is not None or table.serial is False or kept.n == table.n:
        return kept
    return replace(kept, time=Time(Timeline.of(table).steps[rows]))


def subsample(table: Table, size: int, serial: bool, rng: np.random.Generator) -> Table:
    """Draw at least `size` rows, in their order: whole subjects, stretches of a series, or single rows."""
    if table.subjects is not None and len(np.unique(table.subjects)) >= FEWEST_SUBJECTS:
        return table.select_rows(_whole_groups(level_codes(table.subjects), size, rng))
    if not serial:
        return table.select_rows(np.sort(rng.choice(table.n, size, replace=False)))
    timeline = Timeline.of(table)
    positions = (np.arange(table.n) - timeline.starts) / np.bincount(timeline.runs)[timeline.runs]
    stretches = (STRETCHES * positions + rng.random()).astype(int) % STRETCHES
    return keeping_rows(table, _whole_groups(stretches, size, rng))


def _whole_groups(groups: Ints, size: int, rng: np.random.Generator) -> Bools:
    """Mark the rows of groups that are drawn one by one until they hold `size` rows."""
    turns = rng.permutation(groups.max() + 1)[groups]
    return np.asarray(turns <= np.sort(turns)[size - 1])
