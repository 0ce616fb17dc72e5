"""Find the rows that repeat another, exactly or nearly, more often than chance would have them do."""

import math

import numpy as np
import pandas as pd

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.contrasts import level_codes, places_within
from tactic.tables.ranks import normal_scores, quantiles
from tactic.tables.slow_series import has_clock, moves_slowly
from tactic.tables.table import Table

FEWEST_ROWS = 10
"""If fewer rows than this would be left, none is taken for a repeat."""
CHANCE_OF_A_TWIN = 0.1
"""A row's exact copy counts as a repeat if chance would give it one less often than this."""
FINE_VALUES = 20
"""A column is finely measured if it has this many distinct values, so that nearness in it means something."""
FEWEST_FINE_COLUMNS = 3
NEIGHBOUR, NEARLY = 12, 0.12
"""A near copy is closer to a row than `NEARLY` times the distance to the row's `NEIGHBOUR`-th neighbour."""
WIDESPREAD = 0.25
"""Copies that might be natural count as repeats only if this share of the rows has one."""
PROBES = 200
"""This many rows are checked for near copies, before all rows are searched."""
SCREENED_ROWS, SLAB = 100_000, 0.05
"""A longer table is first probed in a slab, which holds this share of its rows."""
CHUNK_ROWS = 1024
WHITENING_RIDGE = 0.003


def distinct_rows(table: Table) -> Ints:
    """Return the rows to keep, in their order. Among independent rows, no order decides which values stay.

    Rows of different subjects or dates never repeat each other, nor do the close rows of a slow series.
    """
    if table.serial and not has_clock(table):
        return np.arange(table.n)
    values = np.asfortranarray(table.values)  # all that follows reads one column at a time
    values = np.where(np.isnan(values), np.inf, values)
    rows = np.flatnonzero(~_exact_repeats(values, _occasions(table)))
    if moves_slowly(table):
        # It comes back to some values by chance. Only a series that was pasted or held does so throughout.
        return rows if FEWEST_ROWS <= len(rows) < (1 - WIDESPREAD) * table.n else np.arange(table.n)
    if len(rows) < table.n:
        values = values[rows]
    if table.subjects is None and not has_clock(table) and len(rows) > 3 * NEIGHBOUR:
        fine = [column for column in np.flatnonzero(~table.unordered).tolist() if _is_fine(values[:, column])]
        if len(fine) >= FEWEST_FINE_COLUMNS and _may_have_near_copies(values, fine):
            rows = rows[~_near_repeats(_points(values, fine))]
    return rows if len(rows) >= FEWEST_ROWS else np.arange(table.n)


def _occasions(table: Table) -> Ints:
    """Number the rows so that only those of one environment, subject and time get the same number."""
    occasions = np.zeros(table.n, dtype=int)
    environments = None if table.environments is None else table.environments.of_row
    times = table.time.of_row if table.time is not None and has_clock(table) else None
    for labels in (environments, table.subjects, times):
        if labels is not None:
            occasions = level_codes(occasions * table.n + level_codes(labels))
    return occasions


def _is_fine(column: Floats) -> bool:
    counts = np.unique(column, return_counts=True)[1]
    return len(counts) >= FINE_VALUES and counts.max() < len(column) / 3


def _exact_repeats(values: Floats, occasions: Ints) -> Bools:
    """Mark the copies of each distinct row beyond the number that is natural for it."""
    n, pattern, codes = len(values), occasions, []
    if _all_differ(values):
        return np.zeros(n, dtype=bool)
    for column in values.T:
        codes.append(level_codes(column))
        pattern = level_codes(pattern * n + codes[-1])
        if pattern.max() == n - 1:
            return np.zeros(n, dtype=bool)
    _, first, counts = np.unique(pattern, return_index=True, return_counts=True)
    has_fine_column = any(column.max() >= FINE_VALUES for column in codes)

    surprise = sum(-np.log(np.bincount(column[first]) / len(first))[column[first]] for column in codes)
    # Columns depend on each other, so only half of a row's surprise counts.
    is_rare = len(first) * np.exp(-surprise / 2) < CHANCE_OF_A_TWIN
    if not has_fine_column and (counts[is_rare] > 1).sum() < WIDESPREAD * is_rare.sum():
        # Among categories alone, a rare combination may well be a common syndrome.
        is_rare[:] = False
    natural_count = np.where(is_rare, 1, counts // _times_pasted(counts, has_fine_column))
    return places_within(pattern) >= natural_count[pattern]


def _all_differ(values: Floats) -> bool:
    """Say whether the rows' checksums all differ, which is far quicker than comparing the rows."""
    checksums = pd.util.hash_pandas_object(pd.DataFrame(values + 0.0), index=False)  # -0.0 becomes 0.0
    return bool(np.diff(np.sort(checksums)).all())


def _times_pasted(counts: Ints, has_fine_column: bool) -> int:
    """Return how many copies of one table the rows are, given how often each distinct row occurs."""
    if np.ptp(counts) == 0:
        # Among categories alone, equal counts are a balanced design.
        return int(counts[0]) if has_fine_column else 1
    return int(np.gcd.reduce(counts)) if len(counts) >= FEWEST_ROWS else 1


def _points(values: Floats, fine: list[int]) -> Floats:
    """Turn the rows into points by their normal scores.

    The `fine` columns are whitened, so that columns which nearly determine each other do not crowd the rows.
    """
    points = np.empty(values.shape, order="F")
    coarse = [column for column in range(values.shape[1]) if column not in fine]
    for place, column in enumerate([*fine, *coarse]):
        points[:, [place]] = normal_scores(quantiles(values[:, [column]]))
    scores = points[:, : len(fine)]
    variances, axes = np.linalg.eigh(scores.T @ scores / len(scores))
    whitening = np.eye(values.shape[1])
    whitening[: len(fine), : len(fine)] = axes / np.sqrt(variances + WHITENING_RIDGE)[None]
    return points @ whitening


def _may_have_near_copies(values: Floats, fine: list[int]) -> bool:
    """Spare a long table the ranking of all its rows, if those in the middle of one column show no copies.

    A row's near copy has nearly its value in that column, and so mostly lies in the same slab.
    """
    if len(values) <= SCREENED_ROWS:
        return True
    column = values[:, fine[0]]
    low, high = np.quantile(column[np.isfinite(column)], [0.5 - SLAB / 2, 0.5 + SLAB / 2], method="nearest")
    slab = np.delete(values[(low <= column) & (column <= high)], fine[0], axis=1)
    return _share_with_near_copy(_points(slab, [place - 1 for place in fine[1:]])) > WIDESPREAD / 5


def _share_with_near_copy(points: Floats) -> float:
    """Estimate the share of points with a near copy, from probes at all distances from the centre."""
    order = np.argsort(np.vecdot(points, points))
    probes = points[order[:: math.ceil(len(order) / PROBES)]]
    nearest = _smallest_squared_distances(probes, points, NEIGHBOUR + 1)
    # The nearest point to a probe is the probe itself.
    return float(np.mean(nearest[:, 1] < NEARLY**2 * nearest[:, -1]))


def _near_repeats(points: Floats) -> Bools:
    """Mark each row that has a near copy closer to the centre, if near copies are widespread."""
    repeats = np.zeros(len(points), dtype=bool)
    if _share_with_near_copy(points) > WIDESPREAD:
        from scipy.spatial import KDTree

        order = np.argsort(np.vecdot(points, points))
        tree = KDTree(points[order])
        for start in range(0, len(order), CHUNK_ROWS):
            places = np.arange(start, min(start + CHUNK_ROWS, len(order)))
            distances, others = tree.query(tree.data[places], NEIGHBOUR + 1)
            is_close = distances < 2 * NEARLY * distances[:, -1:]
            repeats[order[places]] = (is_close & (others < places[:, None])).any(axis=1)
    return repeats


def _smallest_squared_distances(probes: Floats, points: Floats, count: int) -> Floats:
    """Return the `count` smallest for each probe, rising. Chunks keep the memory from growing with n."""
    smallest = np.full((len(probes), count), np.inf)
    weights = np.column_stack([-2 * probes, np.ones(len(probes))])
    for start in range(0, len(points), CHUNK_ROWS):
        chunk = points[start : start + CHUNK_ROWS]
        # A probe's own squared length is the same in all its distances, so it is added at the end.
        partial = weights @ np.column_stack([chunk, np.vecdot(chunk, chunk)]).T
        improved = partial.min(axis=1) < smallest.max(axis=1)
        offered = np.hstack([smallest[improved], partial[improved]])
        smallest[improved] = np.partition(offered, count - 1, axis=1)[:, :count]
    return np.maximum(np.sort(smallest, axis=1) + np.vecdot(probes, probes)[:, None], 0)
