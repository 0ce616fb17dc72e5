"""An order for the levels of a category, where only numbers can be used. Labels play no part in it."""

from dataclasses import replace

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.tables.table import Table, standardise

ORDERING_ROWS = 20_000


def level_orders(table: Table) -> dict[int, Ints]:
    """For each unordered column, its levels along the axis on which the other columns differ most by level.

    Levels are first listed as they appear in the rows, so neither their labels nor their numbers matter.
    """
    levels = {at: _by_appearance(table.values[:, at]) for at in np.flatnonzero(table.unordered).tolist()}
    sample = table.values[:: 1 + table.n // ORDERING_ROWS]
    blocks = _blocks(sample, levels)
    features, owner = _joined(blocks)
    orders = {}
    for column, own in levels.items():
        roots = np.sqrt(np.maximum(blocks[column].sum(axis=0), 1))
        sums = (blocks[column].T @ features)[:, owner != column] / roots[:, None]
        scores = np.linalg.eigh(sums @ sums.T)[1][:, -1] / roots
        orders[column] = own[np.argsort(scores * (-1 if scores[0] > 0 else 1), kind="stable")]
    return orders


def column_features(table: Table) -> tuple[Floats, Ints]:
    """(n, k) standardised ranks and indicators of levels, and the (k,) columns that they describe."""
    levels = {at: _by_appearance(table.values[:, at]) for at in np.flatnonzero(table.unordered).tolist()}
    return _joined(_blocks(table.values, levels))


def _blocks(values: Floats, levels: dict[int, Ints]) -> list[Floats]:
    return [
        1.0 * (column[:, None] == levels[place][None]) if place in levels else _ranks(column)[:, None]
        for place, column in enumerate(values.T)
    ]


def _joined(blocks: list[Floats]) -> tuple[Floats, Ints]:
    owner = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
    return standardise(np.hstack(blocks)), owner


def _by_appearance(column: Floats) -> Ints:
    values, first = np.unique(column[~np.isnan(column)], return_index=True)
    return values[np.argsort(first)].astype(int)


def _ranks(column: Floats) -> Floats:
    """Mid-ranks, with the middle one in each gap."""
    known = np.sort(column[~np.isnan(column)])
    ranks = known.searchsorted(column, "left") + known.searchsorted(column, "right")
    return np.where(np.isnan(column), float(len(known)), ranks)


def graded(table: Table, orders: dict[int, Ints]) -> Table:
    """`table` with those columns as grades, in the given order of their levels."""
    values, kinds, levels = table.values.copy(), list(table.kinds), dict(table.levels)
    for column, order in orders.items():
        for grade, level in enumerate(order):
            values[table.values[:, column] == level, column] = grade
        kinds[column], name = "ordered", table.names[column]
        if name in levels:
            levels[name] = tuple(levels[name][level] for level in order)
    return replace(table, values=values, kinds=tuple(kinds), levels=levels)
