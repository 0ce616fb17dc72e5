"""Columns that vary only between subjects or batches, and the table in which each of those is one row."""

import numpy as np
import pandas as pd

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.table import Table

LEAST_WITHIN = 0.001
"""A column varies only between groups if less than this share of its variance lies within them."""


def varies_only_between(values: Floats, groups: Ints) -> Bools:
    """Mark, as (d,), the columns of the (n, d) `values` that are all but constant within each group.

    Gaps are skipped. A column that no group shows twice is not marked.
    """
    by_group = pd.DataFrame(values, copy=False).groupby(groups)
    freedom = (by_group.count().to_numpy() - 1).clip(0)
    squares = (by_group.var().fillna(0).to_numpy() * freedom).sum(axis=0)
    return np.asarray(squares < LEAST_WITHIN * freedom.sum(axis=0) * np.nanvar(values, axis=0))


def without_lone_rows(table: Table) -> Table:
    """Drop the subjects that have only one row, if the others have most: nothing varies within them."""
    if table.subjects is None:
        return table
    has_more = np.bincount(table.subjects)[table.subjects] > 1
    if has_more.all() or has_more.mean() < 0.5:
        return table
    rest = table.select_rows(has_more)
    return rest if (np.fmax.reduce(rest.values) > np.fmin.reduce(rest.values)).all() else table


def one_row_each(table: Table, groups: Ints) -> Table:
    """Return a table of independent rows, one for each group: its means, and its commonest levels."""
    by_group = pd.DataFrame(table.values, copy=False).groupby(groups)
    values = by_group.mean().to_numpy(copy=True)
    for column in np.flatnonzero(table.unordered):
        values[:, column] = by_group[column].agg(lambda codes: codes.mode().min())
    return Table(values, table.names, table.kinds, table.levels, serial=False)
