"""One form for all tables that differ only in units, offsets, labels, and the order of rows and columns."""

from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.graphs.delays import Delays
from tactic.tables.contrasts import level_codes, level_contrasts, places_within
from tactic.tables.imputation import complete, complete_by_neighbours
from tactic.tables.prepared import Prepared
from tactic.tables.table import Table, column_means, skew_signs
from tactic.tables.timeline import Timeline, stretches

Matrix = TypeVar("Matrix", Floats, Bools)
FEWEST_WITH_PAST = 6
"""A table is read as a series only if this many rows, and a third of all, follow another of their run."""
ROWS_PER_SUBJECT = 20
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

    def restore_delays(self, delays: Delays, values: Floats) -> Delays:
        """Give `delays` the original order of columns, and their strengths the original signs.

        They were measured on the (rows, d) `values`, in which a column may be turned upside down.
        """
        turned = np.nansum(values * (self.originals - np.nanmean(self.originals, axis=0)[None]), axis=0) < 0
        signs = np.where(turned[:, None] != turned[None], -1, 1)[..., None]
        return replace(delays, strengths=signs * delays.strengths).select(np.argsort(self.columns))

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
    serial = serial and Timeline.of(table).has_past(1).sum() >= max(FEWEST_WITH_PAST, table.n / 3)
    z, of_row = _standard_scores(table), groups_of(table)
    columns = _sorted_columns(z)
    z = z[:, columns]
    rows = np.arange(table.n) if serial else _sorted_rows(z)
    if table.n > max_rows:
        sample = (
            stretches(table.n, max_rows)
            if serial
            else _sample_rows(of_row[rows], table.subjects is not None, max_rows, rng)
        )
        rows = rows[_with_extremes(z, rows, sample)]

    z, unordered = z[rows], table.unordered[columns]
    groups = level_codes(of_row[rows]) if np.ptp(of_row[rows]) else None
    has_targets = groups is not None and table.acted_on.any()
    acted_on = table.acted_on[np.ix_(rows, columns)] if has_targets else None
    timeline = Timeline.of(table).select(rows) if serial else None
    subjects = None if table.subjects is None else level_codes(table.subjects[rows])
    if timeline is None and subjects is None:
        filled = complete(z, unordered, groups, rng)
    else:
        filled = complete_by_neighbours(z, unordered, subjects, timeline, rng)
    prepared = Prepared(filled, np.isnan(z), unordered, groups, acted_on, timeline, table.max_lag)
    return Canonical(prepared, columns, table.values[np.ix_(rows, columns)])


def groups_of(table: Table) -> Ints:
    """Number each row's environment, or each subject within an environment.

    An experiment with known targets is not split by subject, since each subject may have had one condition.
    """
    environments = np.zeros(table.n, dtype=int) if table.environments is None else table.environments.of_row
    if table.subjects is None or table.acted_on.any():
        return environments
    return level_codes(environments * (table.subjects.max() + 1) + table.subjects)


def _standard_scores(table: Table) -> Floats:
    """Give each column mean 0, variance 1 and a skew to the right. Levels become their first contrast."""
    values = table.values.copy()
    for column, contrasts in level_contrasts(values, table.unordered).items():
        _, first, codes = np.unique(values[:, column], return_index=True, return_inverse=True)
        scores = np.round(contrasts[first, :3], DIGITS)
        # A tiny offset for each level keeps apart those that have the same first contrast.
        offsets = 1e-5 * np.argsort(np.lexsort(scores.T[::-1]))
        values[:, column] = contrasts[:, 0] + offsets[codes]
    seen = 1 - np.count_nonzero(table.missing, axis=0) / table.n
    values -= (column_means(_without_gaps(values)) / seen)[None]
    values /= np.sqrt(column_means(_without_gaps(values) ** 2) / seen)[None]
    values *= skew_signs(_without_gaps(values))[None]
    return values


def _without_gaps(values: Floats, filling: float = 0) -> Floats:
    gaps = np.isnan(values)
    return np.where(gaps, filling, values) if gaps.any() else values


def _sorted_columns(z: Floats) -> Ints:
    """Sort the columns by their dependence on the others, and then by their shape."""
    known = _without_gaps(z)
    dependence = np.square(known.T @ known / len(z)).sum(axis=0)
    skewness, mean_size = column_means(known**2 * known), column_means(np.abs(known))
    return np.lexsort(np.round([mean_size, skewness, dependence], DIGITS))


def _sorted_rows(z: Floats) -> Ints:
    """Sort the rows by a weighted sum of their cells, in which only equal rows tie."""
    weights = np.log(np.arange(z.shape[1]) + np.pi)
    return np.argsort(_without_gaps(z, np.e) @ weights, kind="stable")


def _sample_rows(groups: Ints, are_subjects: bool, count: int, rng: np.random.Generator) -> Ints:
    """Choose rows as evenly from the groups as their sizes allow. A subject gives several rows, or none."""
    if not np.ptp(groups):
        return rng.choice(len(groups), count, replace=False)
    order = rng.permutation(len(groups))
    turns = places_within(groups[order])
    if are_subjects:
        first_rows = np.unique(groups[order], return_index=True)[1]
        turns = turns // ROWS_PER_SUBJECT * len(groups) + first_rows[level_codes(groups[order])]
    return order[np.argsort(turns, kind="stable")[:count]]


def _with_extremes(z: Floats, rows: Ints, sample: Ints) -> Ints:
    """Add to the `sample` of the `rows` the extremes of each column that is constant or missing in it."""
    flat = ~(np.fmax.reduce(z[rows[sample]], axis=0) > np.fmin.reduce(z[rows[sample]], axis=0))
    rare = z[:, flat][rows]
    return np.union1d(sample, [np.nanargmin(rare, axis=0), np.nanargmax(rare, axis=0)])
