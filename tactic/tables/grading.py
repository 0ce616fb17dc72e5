"""Put the levels of a category in an order, for methods that can use only numbers. Labels play no part."""

from dataclasses import replace

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.tables.ranks import ranks
from tactic.tables.table import Table, standardise

ORDERING_ROWS = 20_000


def level_orders(table: Table) -> dict[int, Ints]:
    """Order the levels of each unordered column along the axis on which the other columns differ most.

    Levels are first listed as they appear in the rows, so neither their labels nor their numbers matter.
    """
    levels = _levels_by_appearance(table)
    sample = table.values[:: 1 + table.n // ORDERING_ROWS]
    blocks = _blocks(sample, levels)
    features, owner = _joined(blocks)
    orders = {}
    for column, own in levels.items():
        roots = np.sqrt(np.maximum(blocks[column].sum(axis=0), 1))
        sums = (blocks[column].T @ features)[:, owner != column] / roots[:, None]
        scores = np.linalg.eigh(sums @ sums.T)[1][:, -1] / roots
        # An eigenvector's sign is arbitrary, so the level that appears first is put on the low side.
        scores = -scores if scores[0] > 0 else scores
        orders[column] = own[np.argsort(scores, kind="stable")]
    return orders


def column_features(table: Table) -> tuple[Floats, Ints]:
    """Return (n, k) standardised ranks and indicators of levels, and the (k,) columns that they describe."""
    return _joined(_blocks(table.values, _levels_by_appearance(table)))


def _blocks(values: Floats, levels: dict[int, Ints]) -> list[Floats]:
    return [
        1.0 * (column[:, None] == levels[place][None]) if place in levels else _ranks(column)
        for place, column in enumerate(values.T)
    ]


def _joined(blocks: list[Floats]) -> tuple[Floats, Ints]:
    owner = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
    return standardise(np.hstack(blocks)), owner


def _levels_by_appearance(table: Table) -> dict[int, Ints]:
    """List the levels of each unordered column in the order in which they first appear."""
    levels = {}
    for column in np.flatnonzero(table.unordered).tolist():
        codes, first = np.unique(table.values[~np.isnan(table.values[:, column]), column], return_index=True)
        levels[column] = codes[np.argsort(first)].astype(int)
    return levels


def _ranks(column: Floats) -> Floats:
    """Return the column's ranks as (n, 1), with the middle rank in each gap."""
    return np.nan_to_num(ranks(column[:, None]), nan=(np.count_nonzero(~np.isnan(column)) + 1) / 2)


def graded(table: Table, orders: dict[int, Ints]) -> Table:
    """Return `table` with the columns in `orders` recoded as grades, in the given order of their levels."""
    values, kinds, levels = table.values.copy(), list(table.kinds), dict(table.levels)
    for column, order in orders.items():
        for grade, level in enumerate(order):
            values[table.values[:, column] == level, column] = grade
        kinds[column], name = "ordered", table.names[column]
        if name in levels:
            levels[name] = tuple(levels[name][level] for level in order)
    return replace(table, values=values, kinds=tuple(kinds), levels=levels)
