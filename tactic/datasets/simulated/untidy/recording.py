"""How a table is written down: on which scales, which of its rows, and with which cells missing."""

import numpy as np
from scipy.special import expit

from tactic.arrays import Floats, Ints
from tactic.datasets.simulated.broad.measurement import measure
from tactic.datasets.simulated.broad.noise import unit
from tactic.tables.table import standardise

Rng = np.random.Generator


def record(values: Floats, untidiness: float, rng: Rng) -> Floats:
    """(n, d) quantities -> the same, each with its own error and on its own scale."""
    if rng.random() > untidiness:
        return measure(values, rng) if rng.random() < 0.5 else values
    values = standardise(values)
    error, skew, floor, coarse, cut, spikes = rng.random(6) * (
        rng.random(6) < (0.6, 0.55, 0.2, 0.35, 0.15, 0.2)
    )
    warped = rng.choice([0, 0.3, 1])
    for column in values.T:
        if len(np.unique(column[:40])) <= 10:
            continue
        x = unit(column + 0.7 * error * rng.lognormal(-0.3, 0.6) * rng.normal(size=len(column)))
        if rng.random() < warped:
            knots = np.linspace(-4, 4, 7)
            x = unit(np.interp(x, knots, np.cumsum(rng.lognormal(0, 0.5, 7))) + 0.05 * x)
        if skew and rng.random() < 0.8:
            x = unit(np.exp(1.3 * skew * rng.lognormal(0, 0.4) * 4 * np.tanh(x / 4)))
        if rng.random() < spikes:
            x = x + (rng.random(len(x)) < rng.uniform(0.002, 0.04)) * rng.lognormal(1, 0.8, len(x))
        if rng.random() < floor:
            x = np.maximum(x, np.quantile(x, rng.uniform(0, 0.7)))
        if rng.random() < coarse:
            x = np.round(x / rng.lognormal(-1.5, 0.8) + rng.random())
        if rng.random() < 1.5 * cut:
            x = 1.0 * np.searchsorted(
                np.quantile(x, np.sort(rng.uniform(0.1, 0.9, rng.choice([1, 2, 4])))), x
            )
        column[:] = x
    return values


def selected_rows(values: Floats, rng: Rng) -> Ints:
    """About two thirds of the rows, chosen by a few of their values."""
    n, d = values.shape
    score = standardise(values) @ (rng.normal(size=d) * (rng.permutation(d) < rng.integers(1, 4)))
    return np.sort(np.argsort(unit(score) + rng.uniform(0.1, 1) * rng.normal(size=n))[n // 3 :])


def with_gaps(values: Floats, rng: Rng) -> Floats:
    """Cells go missing by chance, by another column's value, by their own, or together in parts of rows."""
    (n, d), z = values.shape, standardise(values)
    shares = rng.uniform(0.02, 0.35) * rng.lognormal(0, rng.choice([0, 0.6]), d)
    shares = np.minimum(shares, 0.65) * (rng.random(d) < rng.choice([0.3, 1, 1]))
    drivers = [0 * z, z[:, rng.integers(d, size=d)], z, rng.normal(size=(n, 2))[:, rng.integers(2, size=d)]]
    gaps = rng.random((n, d)) < 2 * shares[None] * expit(
        2 * drivers[rng.choice(4, p=[0.55, 0.25, 0.08, 0.12])]
    )
    return np.where(gaps, np.nan, values)
