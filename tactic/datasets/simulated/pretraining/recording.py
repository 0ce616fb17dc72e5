"""What happens between a system and its table: faults of measurement, lost rows and missing cells."""

from dataclasses import replace

import numpy as np
from scipy.signal import lfilter
from scipy.special import expit

from tactic.arrays import Floats, Ints
from tactic.datasets.simulated.pretraining.distribution import Rng, Settings
from tactic.datasets.simulated.pretraining.noise import soft_limit, unit_variance
from tactic.datasets.simulated.pretraining.time import smoothed
from tactic.tables.table import Table, standardise

FEWEST_ROWS_TO_SELECT = 40


def record(table: Table, settings: Settings, rng: Rng) -> Table:
    """Give `table` the faults that the section `recording` names. Columns of few values keep theirs."""
    values = table.values.copy()
    fine = np.flatnonzero(~table.unordered & [len(np.unique(column[:40])) > 10 for column in values.T])
    for fault in FAULTS:
        if severity := min(getattr(settings, fault.__name__), 1):
            for column in fine[rng.random(len(fine)) < settings.share]:
                given = values[:, column] if fault is relative_error else unit_variance(values[:, column])
                values[:, column] = fault(given, severity, rng)
    if settings.drop_outs:
        values[:, fine] = _sparse_counts(standardise(values[:, fine]), settings.drop_outs, rng)
    table = replace(table, values=values)
    if settings.selected and table.n > FEWEST_ROWS_TO_SELECT:
        table = table.select_rows(_selected_rows(values, rng))
    if settings.clumped and table.time is None and table.subjects is None:
        table = table.select_rows(_clumped_rows(table.values, settings.clumped, rng))
    if settings.gaps:
        table = replace(table, values=_with_gaps(table.values, settings.gaps, settings.gap_pattern, rng))
    return table


def relative_error(x: Floats, severity: float, rng: Rng) -> Floats:
    """Add an error in proportion to the amount."""
    return x * rng.lognormal(0, 0.5 * severity, len(x))


def slow_instrument(x: Floats, severity: float, rng: Rng) -> Floats:
    """Blur a series over the next rows, by a response that differs from column to column."""
    rows = np.arange(1.0, 16)
    return lfilter(rows**3 * np.exp(-rows / ((0.4 + 0.8 * severity) * rng.lognormal(0, 0.2))), [1], x)


def error(x: Floats, severity: float, rng: Rng) -> Floats:
    """Add Gaussian noise."""
    return x + 0.6 * severity * rng.lognormal(0, 0.4) * rng.normal(size=len(x))


def warp(x: Floats, severity: float, rng: Rng) -> Floats:
    """Change to another scale that keeps the order."""
    match rng.integers(4):
        case 0:
            return np.tanh((0.3 + 0.7 * severity) * (x + rng.normal(0, 0.7)))
        case 1:
            return np.log(x - x.min() + rng.uniform(0.1, 1.5))
        case 2:
            return x * np.abs(x) ** rng.uniform(0, 0.3 + severity)
    return np.interp(x, np.linspace(-4, 4, 7), np.cumsum(rng.lognormal(0, 0.5, 7))) + 0.05 * x


def skew(x: Floats, severity: float, rng: Rng) -> Floats:
    """Show a quantity whose logarithm follows the mechanisms."""
    return np.exp((0.15 + 1.05 * severity) * rng.lognormal(0, 0.3) * soft_limit(x, 4))


def outliers(x: Floats, severity: float, rng: Rng) -> Floats:
    """Add rare large errors, upwards or both ways."""
    sizes = rng.lognormal(1, 0.8, len(x)) if rng.random() < 0.6 else rng.normal(0, 6, len(x))
    return x + (rng.random(len(x)) < 0.003 + 0.03 * severity) * sizes


def floor(x: Floats, severity: float, rng: Rng) -> Floats:
    """Pile up the values below a limit of detection, at the limit or beneath it."""
    limit = np.quantile(x, 0.7 * np.sqrt(severity) * rng.random())
    return np.where(x > limit, x, limit - rng.choice([0, 0, rng.random()]))


def ceiling(x: Floats, severity: float, rng: Rng) -> Floats:
    """Let a sensor saturate."""
    return np.minimum(x, np.quantile(x, 1 - 0.45 * np.sqrt(severity) * rng.random()))


def rounding(x: Floats, severity: float, rng: Rng) -> Floats:
    """Keep fewer digits."""
    return np.round(x / (0.01 + severity * rng.random()) + rng.random())


def cut(x: Floats, severity: float, rng: Rng) -> Floats:
    """Keep only one of a few grades."""
    if rng.random() > severity:
        return x
    return 1.0 * np.searchsorted(np.quantile(x, np.sort(rng.uniform(0.1, 0.9, rng.choice([1, 2, 4])))), x)


def late(x: Floats, severity: float, rng: Rng) -> Floats:
    """Read a series up to two rows late, and perhaps as a mean over the last few."""
    if rng.random() > 0.3 + 0.7 * severity:
        return x
    first, span = 2 * severity * rng.random(), rng.choice([1, 1, 2, 3, 5])
    rows = np.arange(len(x))
    return np.mean([np.interp(rows - first - back, rows, x) for back in range(span)], axis=0)


def totals(x: Floats, severity: float, rng: Rng) -> Floats:
    """Show the running total of a series."""
    if rng.random() > 0.6 * severity:
        return x
    return np.cumsum(np.maximum(x - np.quantile(x, rng.choice([0, 0, 0.5, 0.9])), 0))


def held(x: Floats, severity: float, rng: Rng) -> Floats:
    """Measure a series only at every few rows, and repeat that value in between."""
    every = rng.integers(2, 7) if rng.random() < severity else 1
    return x[np.arange(len(x)) // every * every]


FAULTS = (
    relative_error,
    slow_instrument,
    late,
    error,
    warp,
    skew,
    outliers,
    floor,
    ceiling,
    rounding,
    cut,
    totals,
    held,
)
"""Each has a setting of its name. They act in this order."""


def _sparse_counts(z: Floats, severity: float, rng: Rng) -> Floats:
    """Count few molecules in cells of different sizes, and lose more of them where there are few."""
    n, d = z.shape
    log_rates = rng.uniform(0.6, 1.3) * soft_limit(z, 3) + rng.normal(2.5 - 3 * severity, 0.8, (1, d))
    sizes = rng.lognormal(0, rng.choice([0, 0.2, 0.4]), (n, 1))
    kept = rng.random((n, d)) < expit(log_rates + 2 - 2 * severity)
    counts = 1.0 * rng.poisson(sizes * np.exp(log_rates)) * kept
    return np.log1p(counts / sizes) if rng.random() < 0.4 else counts


def _selected_rows(values: Floats, rng: Rng) -> Ints:
    """Choose about two thirds of the rows by a few of their values."""
    n, d = values.shape
    score = standardise(values) @ (rng.normal(size=d) * (rng.permutation(d) < rng.integers(1, 4)))
    return np.sort(np.argsort(unit_variance(score) + rng.uniform(0.1, 1) * rng.normal(size=n))[n // 3 :])


def _clumped_rows(values: Floats, severity: float, rng: Rng) -> Ints:
    """Order independent rows so that some of their columns drift, jump or rise in waves, without any time.

    Which columns do has nothing to do with the graph, so their memory says nothing of causes.
    """
    (n, d), z = values.shape, standardise(values)
    weights = rng.normal(size=d) * (rng.permutation(d) < rng.integers(1, 4))
    score = z @ (np.linalg.eigh(z.T @ z)[1][:, -1] if rng.random() < 0.4 else weights)
    length = float(np.clip(rng.lognormal(2.7, 1), 3, n / 2))
    batch = np.cumsum(rng.random(n) < 1 / length)
    rising = np.arange(n) - np.searchsorted(batch, batch)
    course = [smoothed(rng.standard_normal((n,)), length), rng.normal(size=n + 1)[batch], 1.0 * rising][
        rng.integers(3)
    ]
    places = np.argsort(np.argsort(unit_variance(course) + (1.1 - severity) * rng.normal(size=n)))
    return np.argsort(unit_variance(score) + 0.2 * rng.normal(size=n))[places]


def _with_gaps(values: Floats, share: float, pattern: str, rng: Rng) -> Floats:
    """Blank some cells: by chance, by another column's value, by their own, or together in parts of rows."""
    (n, d), z = values.shape, standardise(values)
    shares = share * rng.lognormal(0, rng.choice([0, 0.6]), d)
    shares = np.minimum(shares, 0.65) * (rng.random(d) < rng.choice([0.3, 1, 1]))
    drivers = {
        "by_chance": np.zeros_like(z),
        "by_another_column": z[:, rng.integers(d, size=d)],
        "by_own_value": z,
        "together": rng.normal(size=(n, 2))[:, rng.integers(2, size=d)],
    }
    return np.where(rng.random((n, d)) < 2 * shares[None] * expit(2 * drivers[pattern]), np.nan, values)
