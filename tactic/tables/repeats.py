"""Rows that repeat another, exactly or nearly, more than a table of their kind would by chance."""

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.contrasts import level_codes, places_within
from tactic.tables.ranks import normal_scores, quantiles
from tactic.tables.table import Table

CHANCE_OF_A_TWIN = 0.1
FINE_VALUES = 20
"""From this many distinct values, nearness in a column means something."""
NEIGHBOUR, NEARLY, WIDESPREAD = 12, 0.12, 0.25
"""Near copies are `NEARLY` as far apart as the `NEIGHBOUR`-th row, in a `WIDESPREAD` share of rows."""
PROBES, FEWEST_ROWS = 200, 10


def distinct_rows(table: Table) -> Ints:
    """The rows to keep, in their order. Which values stay does not depend on the order of rows or columns."""
    values = np.nan_to_num(table.values, nan=np.inf)
    rows = np.flatnonzero(~_exact_repeats(values, table))
    fine = [column for column in np.flatnonzero(~table.unordered).tolist() if _is_fine(values[rows, column])]
    if len(fine) >= 3 and len(rows) > 3 * NEIGHBOUR:
        rows = rows[~_near_repeats(values[rows], fine)]
    return rows if len(rows) >= FEWEST_ROWS else np.arange(table.n)


def _is_fine(column: Floats) -> bool:
    counts = np.unique(column, return_counts=True)[1]
    return len(counts) >= FINE_VALUES and counts.max() < len(column) / 3


def _exact_repeats(values: Floats, table: Table) -> Bools:
    codes = np.column_stack([level_codes(column) for column in values.T])
    if (codes.max(axis=0) == len(values) - 1).any():
        return np.zeros(len(values), dtype=bool)
    where = [] if table.environments is None else [table.environments.of_row]
    _, first, pattern, counts = np.unique(
        np.column_stack([codes, *where]), axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    surprise = sum(-np.log(np.bincount(column) / len(first))[column] for column in codes[first].T)
    # Columns depend on each other, so only half of a row's surprise counts.
    unnatural = len(first) * np.exp(-surprise / 2) < CHANCE_OF_A_TWIN
    if (
        not (codes.max(axis=0) >= FINE_VALUES).any()
        and (counts[unnatural] > 1).sum() < WIDESPREAD * unnatural.sum()
    ):
        # Among categories alone, a rare combination may well be a common syndrome.
        unnatural[:] = False
    copies = np.gcd.reduce(counts) if len(first) >= FEWEST_ROWS and np.ptp(counts) else 1
    if np.ptp(counts) == 0 and (codes.max(axis=0) >= FINE_VALUES).any():
        copies = counts[0]
    return places_within(pattern) >= np.where(unnatural, 1, counts // copies)[pattern]


def _near_repeats(values: Floats, fine: list[int]) -> Bools:
    scores = normal_scores(quantiles(values))
    # Whitened, so that columns that nearly determine each other do not crowd the rows together.
    spread, axes = np.linalg.eigh(scores[:, fine].T @ scores[:, fine] / len(scores))
    points = scores[:, fine] @ axes / np.sqrt(spread + 0.003)[None]
    points = np.column_stack([points, np.delete(scores, fine, axis=1)])
    lengths = np.square(points).sum(axis=1)
    order = np.argsort(lengths)
    probes = order[:: -(-len(order) // PROBES)]
    distances = np.maximum(lengths[probes, None] + lengths[None] - 2 * points[probes] @ points.T, 0)
    nearest = np.sort(np.partition(distances, NEIGHBOUR, axis=1)[:, : NEIGHBOUR + 1], axis=1)
    repeats = np.zeros(len(values), dtype=bool)
    if np.mean(nearest[:, 1] < NEARLY**2 * nearest[:, -1]) > WIDESPREAD:
        from scipy.spatial import KDTree

        apart, others = KDTree(points[order]).query(points[order], NEIGHBOUR + 1)
        close = apart < 2 * NEARLY * apart[:, -1:]
        repeats[order] = (close & (others < np.arange(len(order))[:, None])).any(axis=1)
    return repeats
