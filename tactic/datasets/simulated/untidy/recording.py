"""How a table is written down: on which scales, which of its rows, and with which cells missing."""

import numpy as np
from scipy.special import expit

from tactic.arrays import Floats, Ints
from tactic.datasets.simulated.broad.measurement import is_finely_measured, measure
from tactic.datasets.simulated.broad.noise import shares_of_columns, unit_variance
from tactic.tables.table import standardise

Rng = np.random.Generator
FAULTS = {"error": 0.6, "skew": 0.55, "floor": 0.2, "coarse": 0.35, "cut": 0.15, "spikes": 0.2}
"""How often an untidily recorded table has each fault."""
GAP_PATTERNS = {"by_chance": 0.55, "by_another_column": 0.25, "by_own_value": 0.08, "together": 0.12}


def record(values: Floats, untidiness: float, rng: Rng) -> Floats:
    """Give each of the (n, d) quantities its own error and its own scale, at the chance `untidiness`."""
    if rng.random() > untidiness:
        return measure(values, rng) if rng.random() < 0.5 else values
    values = standardise(values)
    error, skew, floor, coarse, cut, spikes = shares_of_columns(tuple(FAULTS.values()), rng)
    warped = rng.choice([0, 0.3, 1])
    for column in values.T:
        if not is_finely_measured(column):
            continue
        x = unit_variance(column + 0.7 * error * rng.lognormal(-0.3, 0.6) * rng.normal(size=len(column)))
        if rng.random() < warped:
            knots = np.linspace(-4, 4, 7)
            x = unit_variance(np.interp(x, knots, np.cumsum(rng.lognormal(0, 0.5, 7))) + 0.05 * x)
        if skew and rng.random() < 0.8:
            x = unit_variance(np.exp(1.3 * skew * rng.lognormal(0, 0.4) * 4 * np.tanh(x / 4)))
        if rng.random() < spikes:
            x = x + (rng.random(len(x)) < rng.uniform(0.002, 0.04)) * rng.lognormal(1, 0.8, len(x))
        if rng.random() < floor:
            x = np.maximum(x, np.quantile(x, rng.uniform(0, 0.7)))
        if rng.random() < coarse:
            x = np.round(x / rng.lognormal(-1.5, 0.8) + rng.random())
        if rng.random() < 1.5 * cut:
            cuts = np.quantile(x, np.sort(rng.uniform(0.1, 0.9, rng.choice([1, 2, 4]))))
            x = 1.0 * np.searchsorted(cuts, x)
        column[:] = x
    return values


def selected_rows(values: Floats, rng: Rng) -> Ints:
    """Choose about two thirds of the rows by a few of their values."""
    n, d = values.shape
    score = standardise(values) @ (rng.normal(size=d) * (rng.permutation(d) < rng.integers(1, 4)))
    return np.sort(np.argsort(unit_variance(score) + rng.uniform(0.1, 1) * rng.normal(size=n))[n // 3 :])


def with_gaps(values: Floats, rng: Rng) -> Floats:
    """Blank some cells: by chance, by another column's value, by their own, or together in parts of rows."""
    (n, d), z = values.shape, standardise(values)
    shares = rng.uniform(0.02, 0.35) * rng.lognormal(0, rng.choice([0, 0.6]), d)
    shares = np.minimum(shares, 0.65) * (rng.random(d) < rng.choice([0.3, 1, 1]))
    drivers = {
        "by_chance": np.zeros_like(z),
        "by_another_column": z[:, rng.integers(d, size=d)],
        "by_own_value": z,
        "together": rng.normal(size=(n, 2))[:, rng.integers(2, size=d)],
    }
    draws = rng.random((n, d))
    driver = drivers[rng.choice(list(GAP_PATTERNS), p=list(GAP_PATTERNS.values()))]
    gaps = draws < 2 * shares[None] * expit(2 * driver)
    return np.where(gaps, np.nan, values)
