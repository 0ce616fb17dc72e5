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


@dataclass(frozen=True, eq=False)
class Canonical:
    prepared: Prepared
    columns: Ints
    """Which of the table's columns each one is."""
    originals: Floats
    """(rows, d): the table's own values, in the order of `prepared`."""

    def restore_pairs(self, matrix: Matrix) -> Matrix:
        back = np.argsort(self.columns)
        return matrix[np.ix_(back, back)]

    def restore_rows(self, rows: Floats) -> Floats:
        """Rows like those of the first completion -> the table's own units, level numbers and columns."""
        restored, values = np.empty_like(rows), self.prepared.completions[0].values
        for place, column in enumerate(self.columns):
            seen = ~self.prepared.missing[:, place]
            ours, theirs = values[seen, place], self.originals[seen, place]
            if self.prepared.unordered[place]:
                levels, first = np.unique(ours, return_index=True)
                restored[:, column] = theirs[first][np.abs(rows[:, [place]] - levels[None]).argmin(axis=1)]
            else:
                unit = np.copysign(
                    theirs.std() / (ours.std() or 1), (ours - ours.mean()) @ (theirs - theirs.mean())
                )
                restored[:, column] = theirs.mean() + unit * (rows[:, place] - ours.mean())
        return restored


def canonical(table: Table, max_rows: int, serial: bool, rng: np.random.Generator) -> Canonical:
    """A longer table gives `max_rows` of its rows, the same ones in whatever order they came.

    `serial` rows keep their order.
    """
    z = _standard_scores(table)
    known = np.nan_to_num(z)
    # The keys are rounded, so that the last bits, which do depend on units, decide nothing.
    dependence = np.square(known.T @ known / len(z)).sum(axis=0)
    columns = np.lexsort(
        np.round([np.abs(known).mean(axis=0), (known**2 * known).mean(axis=0), dependence], 7)
    )
    z, environments = z[:, columns], table.environments
    rows = np.arange(table.n) if serial else _sorted_rows(z)
    groups = np.zeros(table.n, dtype=int) if environments is None else environments.of_row
    if table.n > max_rows:
        rows = rows[_sample_rows(z[rows], groups[rows], max_rows, serial, rng)]

    z, groups, unordered = z[rows], level_codes(groups[rows]), table.unordered[columns]
    several = groups if groups.any() else None
    acted_on = table.acted_on[np.ix_(rows, columns)] if groups.any() and table.acted_on.any() else None
    prepared = Prepared(
        complete(z, unordered, several, rng), np.isnan(z), unordered, several, acted_on, serial
    )
    return Canonical(prepared, columns, table.values[np.ix_(rows, columns)])


def _standard_scores(table: Table) -> Floats:
    """Columns of mean 0 and variance 1 that are skewed to the right. Levels become their first contrast."""
    values = table.values.copy()
    for column, contrasts in level_contrasts(values, table.unordered).items():
        # Levels that nothing tells apart must not merge.
        _, first, codes = np.unique(values[:, column], return_index=True, return_inverse=True)
        scores = np.round(contrasts[first, :3], 7)
        values[:, column] = contrasts[:, 0] + 1e-5 * np.argsort(np.lexsort(scores.T[::-1]))[codes]
    values -= np.nanmean(values, axis=0)[None]
    values /= np.nanstd(values, axis=0)[None]
    return values * skew_signs(np.nan_to_num(values))[None]


def _sorted_rows(z: Floats) -> Ints:
    order = np.argsort(z[:, -1])
    return order if (np.diff(z[order, -1]) > 0).all() else np.lexsort(z.T)


def _sample_rows(z: Floats, groups: Ints, count: int, serial: bool, rng: np.random.Generator) -> Ints:
    """As many from each environment as it has, up to an equal share. Of a series, its first rows."""
    order = np.arange(len(z)) if serial else rng.permutation(len(z))
    rows = order[np.argsort(places_within(groups[order]), kind="stable")[:count]]
    # A column that is nearly constant, or nearly all gaps, keeps its extremes.
    flat = ~(np.fmax.reduce(z[rows], axis=0) > np.fmin.reduce(z[rows], axis=0))
    return np.union1d(rows, [np.nanargmin(z[:, flat], axis=0), np.nanargmax(z[:, flat], axis=0)])
