"""One form for all tables that differ only in units, offsets, labels, and the order of rows and columns."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.contrasts import level_codes, level_contrasts, places_within
from tactic.tables.imputation import complete
from tactic.tables.prepared import Prepared
from tactic.tables.table import Table, skew_signs

Matrix = TypeVar("Matrix", Floats, Bools)
DIGITS = 7
"""Sort keys are rounded, so that their last bits, which do depend on the units, decide nothing."""


@dataclass(frozen=True, eq=False)
class Canonical:
    """The canonical form holds a table as the networks read it, and what it takes to translate back."""

    prepared: Prepared
    columns: Ints
    """For each column of `prepared`, its place in the original table."""
    originals: Floats
    """(rows, d): the table's own values, in the order of `prepared`."""

    def restore_pairs(self, matrix: Matrix) -> Matrix:
        """Put the first two axes of a (d, d, ...) array back in the order of the original columns."""
        back = np.argsort(self.columns)
        return matrix[np.ix_(back, back)]

    def restore_rows(self, rows: Floats) -> Floats:
        """Give rows like those of the first completion the table's own units, levels and column order."""
        restored, values = np.empty_like(rows), self.prepared.completions[0].values
        for place, column in enumerate(self.columns):
            seen = ~self.prepared.missing[:, place]
            ours, theirs = values[seen, place], self.originals[seen, place]
            if self.prepared.unordered[place]:
                levels, first = np.unique(ours, return_index=True)
                nearest_level = np.abs(rows[:, [place]] - levels[None]).argmin(axis=1)
                restored[:, column] = theirs[first][nearest_level]
            else:
                covariation = (ours - ours.mean()) @ (theirs - theirs.mean())
                unit = np.copysign(theirs.std() / (ours.std() or 1), covariation)
                restored[:, column] = theirs.mean() + unit * (rows[:, place] - ours.mean())
        return restored


def canonical(table: Table, max_rows: int, serial: bool, rng: np.random.Generator) -> Canonical:
    """Standardise, sort and complete `table`. `serial` rows keep their order.

    A longer table gives `max_rows` of its rows, and the same ones in whatever order they came.
    """
    z = _standard_scores(table)
    columns = _sorted_columns(z)
    z = z[:, columns]
    rows = np.arange(table.n) if serial else _sorted_rows(z)
    of_row = np.zeros(table.n, dtype=int) if table.environments is None else table.environments.of_row
    if table.n > max_rows:
        rows = rows[_sample_rows(z[rows], of_row[rows], max_rows, serial, rng)]

    z, unordered = z[rows], table.unordered[columns]
    groups = level_codes(of_row[rows]) if np.ptp(of_row[rows]) else None
    has_targets = groups is not None and table.acted_on.any()
    acted_on = table.acted_on[np.ix_(rows, columns)] if has_targets else None
    prepared = Prepared(complete(z, unordered, groups, rng), np.isnan(z), unordered, groups, acted_on, serial)
    return Canonical(prepared, columns, table.values[np.ix_(rows, columns)])


def _standard_scores(table: Table) -> Floats:
    """Give each column mean 0, variance 1 and a skew to the right. Levels become their first contrast."""
    values = table.values.copy()
    for column, contrasts in level_contrasts(values, table.unordered).items():
        _, first, codes = np.unique(values[:, column], return_index=True, return_inverse=True)
        scores = np.round(contrasts[first, :3], DIGITS)
        # A tiny offset for each level keeps apart those that have the same first contrast.
        offsets = 1e-5 * np.argsort(np.lexsort(scores.T[::-1]))
        values[:, column] = contrasts[:, 0] + offsets[codes]
    values -= np.nanmean(values, axis=0)[None]
    values /= np.nanstd(values, axis=0)[None]
    return values * skew_signs(np.nan_to_num(values))[None]


def _sorted_columns(z: Floats) -> Ints:
    """Sort the columns by their dependence on the others, and then by their shape."""
    known = np.nan_to_num(z)
    dependence = np.square(known.T @ known / len(z)).sum(axis=0)
    skewness, mean_size = (known**2 * known).mean(axis=0), np.abs(known).mean(axis=0)
    return np.lexsort(np.round([mean_size, skewness, dependence], DIGITS))


def _sorted_rows(z: Floats) -> Ints:
    """Sort the rows as `np.lexsort(z.T)` does, but read all columns only where the last two tie."""
    order = np.lexsort(z.T[-2:])
    # A step that involves a gap is NaN, and counts as a tie.
    ties_with_next = ~(np.abs(np.diff(z[order, -2:], axis=0)) > 0).any(axis=1)
    tied = np.append(ties_with_next, False) | np.append(False, ties_with_next)
    order[tied] = order[tied][np.lexsort(z[order[tied]].T)]
    return order


def _sample_rows(z: Floats, groups: Ints, count: int, serial: bool, rng: np.random.Generator) -> Ints:
    """Choose rows as evenly from the environments as their sizes allow. A series gives its first rows."""
    order = np.arange(len(z)) if serial else rng.permutation(len(z))
    rows = order[np.argsort(places_within(groups[order]), kind="stable")[:count]]
    # A column that is nearly constant, or nearly all gaps, keeps its extremes.
    flat = ~(np.fmax.reduce(z[rows], axis=0) > np.fmin.reduce(z[rows], axis=0))
    return np.union1d(rows, [np.nanargmin(z[:, flat], axis=0), np.nanargmax(z[:, flat], axis=0)])
