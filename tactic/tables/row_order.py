"""Whether a table's rows depend on the rows before them, as opposed to being merely sorted."""

import numpy as np
from scipy.special import ndtri

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.contrasts import centred_within, level_codes
from tactic.tables.ranks import quantiles
from tactic.tables.table import Table, standardise

WEAKEST = 0.2
"""Below this correlation with the row before, ignoring the dependence does no harm."""
ERRORS = 3.7
MOST_ROWS = 20_000


def is_serial(table: Table) -> bool:
    """Whether at least two columns follow their own past. One alone cannot be mistaken for a link."""
    table = table.select_rows(np.arange(min(table.n, MOST_ROWS)))
    groups = np.zeros(table.n, dtype=int) if table.environments is None else table.environments.of_row
    if _has_running_totals(table):
        return True
    keys, starts = _sort_keys(table, groups)
    values = table.values[:, ~keys & ~table.unordered]
    if values.shape[1] < 2 or table.n < 20:
        return False
    gaps = np.isnan(values)
    places = quantiles(np.where(gaps, np.nanmedian(values, axis=0)[None], values))
    places = np.where(gaps, np.nan, centred_within(places, level_codes(groups)))
    memory, error = _memory_of_steps(places, starts) if keys.any() else _memory_beside_trend(places)
    chance = ERRORS + 0.3 * np.log(max(values.shape[1] / 10, 1))
    return int((memory > np.maximum(WEAKEST, chance * error)).sum()) >= 2


def innovations(values: Floats) -> Floats:
    """(n, d) -> (n, d), standardised: what is left of each value after regression on the two before it."""
    z = standardise(values)
    past = np.stack([np.pad(z, ((lag, 0), (0, 0)), mode="edge")[: len(z)] for lag in (1, 2)], axis=-1)
    gram = np.einsum("nda,ndb->dab", past, past) + 1e-3 * np.eye(2)[None]
    weights = np.linalg.solve(gram, np.einsum("nda,nd->da", past, z)[..., None])[..., 0]
    return standardise(z - np.einsum("nda,da->nd", past, weights))


def _has_running_totals(table: Table) -> bool:
    """Whether three columns never turn back, and move at different times. Sorting does that to one."""
    steps = np.nan_to_num(np.diff(table.values[:, ~table.unordered], axis=0))
    moves = 1.0 * (steps[:, (steps > 0).any(axis=0) != (steps < 0).any(axis=0)] != 0)
    alone = moves.T @ (1 - moves) > 0
    return len(alone) >= 3 and bool((alone & alone.T).any())


def _sort_keys(table: Table, groups: Ints) -> tuple[Bools, Bools]:
    """The columns that the rows are sorted by, in turn, and the steps at which a sorted run starts anew."""
    keys, steps = np.zeros(table.d, dtype=bool), np.nan_to_num(np.diff(table.values, axis=0))
    starts = np.diff(groups) != 0
    starts &= starts.mean() < 0.25
    levels = np.array([len(np.unique(column)) for column in table.values.T])
    while True:
        within = steps[~starts]
        rises, falls = (within > 0).sum(axis=0), (within < 0).sum(axis=0)
        # Labels are sorted by their spelling, or merely kept together, which their codes need not show.
        together = (levels <= table.n / 4) & (rises + falls <= (levels - 1) * (starts.sum() + 1))
        together &= rises + falls < len(within) / 5
        found = ~keys & (((rises == 0) != (falls == 0)) | together)
        if not found.any():
            return keys, starts
        keys |= found
        starts = starts | (steps[:, found & (levels <= table.n / 4)] != 0).any(axis=1)


def _memory_of_steps(places: Floats, starts: Bools) -> tuple[Floats, Floats]:
    """Independent rows around any smooth trend undo half of each step in the next. A series undoes less."""
    steps = np.where(starts[:, None], np.nan, np.diff(places, axis=0))
    correlation, error = _with_the_next(steps)
    return np.where(np.nansum(steps**2, axis=0) > 0, 1 + 2 * correlation, 0), 1.6 * error


def _memory_beside_trend(places: Floats) -> tuple[Floats, Floats]:
    """The trend is what sorting by a column that is not in the table would leave."""
    position = (np.arange(len(places)) + 0.5) / len(places)
    trend = np.column_stack([np.polynomial.legendre.legvander(2 * position - 1, 3), ndtri(position)])
    return _with_the_next(places - trend @ np.linalg.lstsq(trend, np.nan_to_num(places))[0])


def _with_the_next(series: Floats) -> tuple[Floats, Floats]:
    """Each column's correlation with its next value, about 0, and its standard error. NaN is skipped."""
    both = ~np.isnan(series[1:] + series[:-1])
    now, after = np.where(both, series[:-1], 0), np.where(both, series[1:], 0)
    size = (now**2 + after**2).sum(axis=0) / 2
    # A column that seldom moves has fewer steps to judge by than it has rows.
    count = np.minimum(both.sum(axis=0), 3 * size**2 / ((now**4).sum(axis=0) + 1e-30))
    return (now * after).sum(axis=0) / (size + 1e-30), 1 / np.sqrt(np.maximum(count, 1))
