"""Tell whether a table's rows depend on the rows before them, or are merely sorted."""

import numpy as np
from scipy.special import ndtri

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.contrasts import centred_within, level_codes
from tactic.tables.ranks import quantiles
from tactic.tables.table import Table, standardise

WEAKEST_MEMORY = 0.2
"""A column's memory is its correlation with the row before. Ignoring less than this does no harm."""
STANDARD_ERRORS = 3.7
"""Among ten columns, a memory must exceed this many of its standard errors. More columns raise the bar."""
FEWEST_ROWS, MOST_ROWS = 20, 20_000
ROWS_PER_RUN = 4
"""Rows count as sorted into runs, by environment or by level, if the runs are this long on average."""
STEP_ERROR_FACTOR = 1.6
"""This turns the standard error of a correlation of steps into that of the memory which it implies."""
TINY = 1e-30


def is_serial(table: Table) -> bool:
    """Return whether at least two columns follow their own past. One alone cannot be mistaken for a link."""
    table = table.select_rows(np.arange(min(table.n, MOST_ROWS)))
    groups = np.zeros(table.n, dtype=int) if table.environments is None else table.environments.of_row
    if _has_running_totals(table):
        return True
    keys, starts = _sort_keys(table, groups)
    values = table.values[:, ~keys & ~table.unordered]
    if values.shape[1] < 2 or table.n < FEWEST_ROWS:
        return False
    gaps = np.isnan(values)
    places = quantiles(np.where(gaps, np.nanmedian(values, axis=0)[None], values))
    places = np.where(gaps, np.nan, centred_within(places, level_codes(groups)))
    memory, error = _memory_of_steps(places, starts) if keys.any() else _memory_beside_trend(places)
    standard_errors = STANDARD_ERRORS + 0.3 * np.log(max(values.shape[1] / 10, 1))
    return int((memory > np.maximum(WEAKEST_MEMORY, standard_errors * error)).sum()) >= 2


def innovations(values: Floats) -> Floats:
    """Return what is left of the (n, d) `values` after regressing each on the two before it, standardised."""
    z = standardise(values)
    past = np.stack([np.pad(z, ((lag, 0), (0, 0)), mode="edge")[: len(z)] for lag in (1, 2)], axis=-1)
    gram = np.einsum("nda,ndb->dab", past, past) + 1e-3 * np.eye(2)[None]
    weights = np.linalg.solve(gram, np.einsum("nda,nd->da", past, z)[..., None])[..., 0]
    return standardise(z - np.einsum("nda,da->nd", past, weights))


def _has_running_totals(table: Table) -> bool:
    """Return whether three columns never turn back, and move at different times. Sorting does that to one."""
    steps = np.nan_to_num(np.diff(table.values[:, ~table.unordered], axis=0))
    is_monotone = (steps > 0).any(axis=0) != (steps < 0).any(axis=0)
    moves = (steps[:, is_monotone] != 0).astype(float)
    moves_without = moves.T @ (1 - moves) > 0
    return len(moves_without) >= 3 and bool((moves_without & moves_without.T).any())


def _sort_keys(table: Table, groups: Ints) -> tuple[Bools, Bools]:
    """Return the columns that the rows are sorted by, and the steps at which a sorted run starts anew."""
    keys, steps = np.zeros(table.d, dtype=bool), np.nan_to_num(np.diff(table.values, axis=0))
    starts = np.diff(groups) != 0
    if starts.mean() >= 1 / ROWS_PER_RUN:
        starts[:] = False
    levels = np.array([len(np.unique(column)) for column in table.values.T])
    has_runs = levels <= table.n / ROWS_PER_RUN
    # Each pass finds the next key, by which the rows are sorted within the runs of the keys so far.
    while True:
        within = steps[~starts]
        rises, falls = (within > 0).sum(axis=0), (within < 0).sum(axis=0)
        is_monotone, changes = (rises == 0) != (falls == 0), rises + falls
        # Labels are sorted by their spelling, or merely kept together, which their codes need not show.
        is_grouped = has_runs & (changes <= (levels - 1) * (starts.sum() + 1)) & (changes < len(within) / 5)
        found = ~keys & (is_monotone | is_grouped)
        if not found.any():
            return keys, starts
        keys |= found
        starts = starts | (steps[:, found & has_runs] != 0).any(axis=1)


def _memory_of_steps(places: Floats, starts: Bools) -> tuple[Floats, Floats]:
    """Estimate each column's memory, and its standard error, in a sorted table.

    Independent rows around any smooth trend undo half of each step in the next. A series undoes less.
    """
    steps = np.where(starts[:, None], np.nan, np.diff(places, axis=0))
    correlation, error = _autocorrelation(steps)
    moves = np.nansum(steps**2, axis=0) > 0
    return np.where(moves, 1 + 2 * correlation, 0), STEP_ERROR_FACTOR * error


def _memory_beside_trend(places: Floats) -> tuple[Floats, Floats]:
    """Estimate the same after removing the trend that sorting by a column outside the table would leave."""
    position = (np.arange(len(places)) + 0.5) / len(places)
    trend = np.column_stack([np.polynomial.legendre.legvander(2 * position - 1, 3), ndtri(position)])
    return _autocorrelation(places - trend @ np.linalg.lstsq(trend, np.nan_to_num(places))[0])


def _autocorrelation(series: Floats) -> tuple[Floats, Floats]:
    """Return each centred column's correlation with its next value, and its standard error, skipping NaN."""
    both = ~np.isnan(series[1:] + series[:-1])
    now, after = np.where(both, series[:-1], 0), np.where(both, series[1:], 0)
    squares = (now**2 + after**2).sum(axis=0) / 2
    # A column that seldom moves has fewer steps to judge by than it has rows, which its kurtosis shows.
    count = np.minimum(both.sum(axis=0), 3 * squares**2 / ((now**4).sum(axis=0) + TINY))
    return (now * after).sum(axis=0) / (squares + TINY), 1 / np.sqrt(np.maximum(count, 1))
