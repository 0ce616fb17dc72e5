"""Tell whether a table's rows depend on the rows before them, or are merely sorted."""

import numpy as np
from scipy.special import chdtri, ndtri

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.contrasts import centred_within, level_codes
from tactic.tables.ranks import ranks
from tactic.tables.slow_series import has_clock
from tactic.tables.table import Table, standardise
from tactic.tables.timeline import Timeline, stretches
from tactic.tables.trends import trend_basis, without

WEAKEST_MEMORY = 0.2
"""A column's memory is its correlation with the row before. Ignoring less than this does no harm."""
WEAKEST_TREND = 0.1
"""In a table without times, a trend counts only if it explains this share of a column."""
STANDARD_ERRORS = 3.7
"""Among ten columns, a memory must exceed this many of its standard errors. More columns raise the bar."""
FEWEST_ROWS, MOST_ROWS = 20, 20_000
ROWS_PER_RUN = 4
"""Rows count as sorted into runs, by environment or by level, if the runs are this long on average."""
STEP_ERROR_FACTOR = 1.6
"""This turns the standard error of a correlation of steps into that of the memory which it implies."""
DELAY_CHANCE, TREND_CHANCE = 0.001, 0.01
"""How often independent rows may show a delay by chance, and a trend in some column."""
MOST_PRODUCTS = 2e9
"""A wide table is tested at only as many lags as take this many multiplications."""
RESETS = 0.02
"""A running total may be reset at this share of its steps."""
TINY = 1e-30


def is_serial(table: Table) -> bool:
    """Return whether the rows depend on each other in time, unless the user has said so or denied it.

    They do if some column follows another's past. They also do if at least two columns follow their own past,
    or a trend. One such column alone cannot be mistaken for a link.
    """
    if table.serial is not None:
        return table.serial
    table = table.select_rows(stretches(table.n, MOST_ROWS))
    if table.subjects is None and _has_running_totals(table):
        return True
    timeline = Timeline.of(table)
    if table.n < FEWEST_ROWS or not timeline.has_past(1).any():
        return False
    environments = np.zeros(table.n, dtype=int) if table.environments is None else table.environments.of_row
    groups = level_codes(environments * table.n + timeline.runs)
    keys, starts = _sort_keys(table, groups)
    # Without dates, a trend may only show that the table was sorted by one of its columns.
    is_dated = table.time is not None and table.time.unit not in ("", "step")
    if is_dated or not keys.any():
        trends = _trend_shares(_places(table.values[:, ~table.unordered], groups), timeline)
        if (trends > (0 if has_clock(table) else WEAKEST_TREND)).sum() >= 2:
            return True
    places = _places(table.values[:, ~keys & ~table.unordered], groups)
    if table.subjects is not None:
        memory, error = _memory_within_runs(places, timeline)
    else:
        memory, error = (
            _memory_of_steps(places, starts) if keys.any() else _autocorrelation(_beside_trend(places))
        )
    standard_errors = STANDARD_ERRORS + 0.3 * np.log(max(places.shape[1] / 10, 1))
    if (memory > np.maximum(WEAKEST_MEMORY, standard_errors * error)).sum() >= 2:
        return True
    # Several keys make a pattern that repeats, as a designed experiment's settings do.
    if keys.sum() > 1 or (~keys).sum() < 2:
        return False
    return _has_delays(_places(table.values[:, ~keys], groups), timeline, is_sorted=bool(keys.any()))


def _places(values: Floats, groups: Ints) -> Floats:
    """Return the quantiles of the (n, d) `values`, centred within their `groups`. Gaps stay NaN."""
    gaps = np.isnan(values)
    places = ranks(values) / (1 + (~gaps).sum(axis=0))[None]
    return np.where(gaps, np.nan, centred_within(np.where(gaps, 0.5, places), groups))


def _trend_shares(places: Floats, timeline: Timeline) -> Floats:
    """Return the share of each column that a smooth trend explains, or 0 where chance could explain that."""
    basis, z = trend_basis(timeline), standardise(np.nan_to_num(places))
    explained, freedom = z.var(axis=0) - without(basis, z).var(axis=0), len(z) - timeline.runs[-1]
    return explained * (freedom * explained > chdtri(basis.shape[1], TREND_CHANCE / max(z.shape[1], 1)))


def _earlier(z: Floats, timeline: Timeline, lag: int) -> Floats:
    """Return the values of `lag` steps before, which have mean 0 if the order within runs means nothing.

    Centring a short run makes each of its rows oppose the others, and that is undone here.
    """
    others = np.maximum(np.bincount(timeline.runs)[timeline.runs] - 1, 1)
    return timeline.lagged(z, lag) + z * (timeline.has_past(lag) / others).astype(z.dtype)[:, None]


def _memory_within_runs(places: Floats, timeline: Timeline) -> tuple[Floats, Floats]:
    """Estimate each column's memory, and its standard error, from the runs of several subjects."""
    z = np.nan_to_num(places)
    products = _earlier(z, timeline, 1) * z
    total = np.square(z[timeline.has_past(1)]).sum(axis=0) + TINY
    return products.sum(axis=0) / total, np.sqrt(np.square(products).sum(axis=0)) / total


def _has_delays(places: Floats, timeline: Timeline, is_sorted: bool) -> bool:
    """Return whether some column follows the past of another, or of its square, far beyond chance.

    Sorting makes each row like those before and after it alike, so there only the difference counts.
    """
    (n, d), z = places.shape, np.nan_to_num(places if timeline.runs[-1] else _beside_trend(places))
    causes = z if is_sorted else np.concatenate([z, centred_within(z**2, timeline.runs)], axis=1)
    causes, z = causes.astype(np.float32), z.astype(np.float32)
    lags = int(np.clip(MOST_PRODUCTS // (n * d * d), 1, timeline.horizon))
    bar = ndtri(DELAY_CHANCE / (2 * lags * causes.shape[1] * d)) ** 2
    apart = np.tile(~np.eye(d, dtype=bool), (causes.shape[1] // d, 1))
    for lag in range(1, lags + 1):
        earlier = _earlier(causes, timeline, lag)
        # Rare events that coincide once, or never, each fool one of these two estimates of the variance.
        on_average = np.outer(np.square(earlier).sum(axis=0), np.square(z).mean(axis=0))
        sums, variances = earlier.T @ z, np.maximum(np.square(earlier).T @ np.square(z), on_average)
        if is_sorted:
            sums, variances = sums - sums.T, variances + variances.T
        if (sums**2 > bar * variances + TINY)[apart].any():
            return True
    return False


def _has_running_totals(table: Table) -> bool:
    """Return whether three columns hardly turn back, and move at different times. Sorting moves one so."""
    steps = np.nan_to_num(np.diff(table.values[:, ~table.unordered], axis=0))
    rises, falls = (steps > 0).sum(axis=0), (steps < 0).sum(axis=0)
    is_monotone = np.minimum(rises, falls) < RESETS * np.maximum(rises, falls)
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


def _beside_trend(places: Floats) -> Floats:
    """Remove a smooth trend, which is judged apart from memory and delays."""
    position = (np.arange(len(places)) + 0.5) / len(places)
    trend = np.column_stack([np.polynomial.legendre.legvander(2 * position - 1, 3), ndtri(position)])
    return places - trend @ np.linalg.lstsq(trend, np.nan_to_num(places))[0]


def _autocorrelation(series: Floats) -> tuple[Floats, Floats]:
    """Return each centred column's correlation with its next value, and its standard error, skipping NaN."""
    both = ~np.isnan(series[1:] + series[:-1])
    now, after = np.where(both, series[:-1], 0), np.where(both, series[1:], 0)
    squares = (now**2 + after**2).sum(axis=0) / 2
    # A column that seldom moves has fewer steps to judge by than it has rows, which its kurtosis shows.
    count = np.minimum(both.sum(axis=0), 3 * squares**2 / ((now**4).sum(axis=0) + TINY))
    return (now * after).sum(axis=0) / (squares + TINY), 1 / np.sqrt(np.maximum(count, 1))
