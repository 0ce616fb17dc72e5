"""Columns that are constant, repeat another, or nearly follow from others."""

from collections.abc import Iterator

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.tables.names import listed, quoted
from tactic.tables.relations.regression import EXACT, SPARE_ROWS, correlations, precision, standardise_cells
from tactic.tables.table import Table

_NEARLY = 1e-4
"""A column is nearly collinear if the others leave less than this share of its variance unexplained."""


def constant_or_duplicate(table: Table, needed: Bools) -> dict[int, str]:
    """Give the reason for each such column. Of duplicates, a `needed` one stays, or else the fullest."""
    names = list(map(quoted, table.names))
    low, high = np.fmin.reduce(table.values), np.fmax.reduce(table.values)
    varies = high - low > 1e-14 * np.maximum(np.abs(low), np.abs(high))
    reasons = dict.fromkeys(np.flatnonzero(~varies).tolist(), "is constant")
    correlation, rows = correlations(standardise_cells(table.values) * (varies & ~table.unordered)[None])
    cells = rows.diagonal()
    enough = rows >= np.maximum(np.minimum.outer(cells, cells) / 2, SPARE_ROWS)
    unexplained = np.where(enough, 1 - correlation**2, 1)
    kept, partitions = np.zeros(table.d, dtype=bool), dict[bytes, int]()
    for column in np.lexsort([-cells, ~needed]).tolist():
        if column in reasons:
            continue
        if table.kinds[column] == "unordered":
            twin = partitions.setdefault(_partition(table.values[:, column]), column)
            if twin != column:
                reasons[column] = f"duplicates {names[twin]}"
        elif (twins := kept & (unexplained[column] < EXACT)).any():
            twin = int(twins.argmax())
            same = not np.nan_to_num(table.values[:, column] - table.values[:, twin]).any()
            reasons[column] = f"{'duplicates' if same else 'is collinear with'} {names[twin]}"
        else:
            kept[column] = True
    return reasons


def _partition(codes: Floats) -> bytes:
    """Return what is the same for two categories that differ only in their labels."""
    _, first, places = np.unique(codes, return_index=True, return_inverse=True)
    return first[places].tobytes()


def nearly_collinear(table: Table) -> Iterator[str]:
    """Name each column that others nearly determine, with those others. The table has no categories."""
    names, z = list(map(quoted, table.names)), standardise_cells(table.values)
    complete = ~np.isnan(z).any(axis=1)
    if complete.sum() < table.d + SPARE_ROWS:
        correlation, rows = correlations(z)
        for first, second in np.argwhere(np.triu(1 - correlation**2 < _NEARLY, 1) & (rows >= 2 * SPARE_ROWS)):
            yield f"{names[second]} (with {names[first]})"
        return
    inverse, freedom = precision(np.cov(z[complete].T, bias=True)), 1 - table.d / complete.sum()
    unexplained, named = 1 / np.abs(inverse.diagonal()), np.zeros(table.d, dtype=bool)
    for place in np.argsort(unexplained)[: np.count_nonzero(unexplained < _NEARLY * freedom)]:
        sources = np.abs(inverse[place]) * unexplained[place] >= max(0.01, 3 * np.sqrt(unexplained[place]))
        sources[place] = False
        if sources.any() and not named[place]:
            yield f"{names[place]} (with {listed(names[source] for source in np.flatnonzero(sources))})"
            named |= sources
