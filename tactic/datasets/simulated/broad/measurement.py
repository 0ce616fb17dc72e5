"""What happens between a quantity and the table: error, distortion, rounding, censoring and outliers."""

import numpy as np

from tactic.arrays import Floats
from tactic.datasets.simulated.broad.noise import unit_variance
from tactic.tables.table import standardise


def measure(values: Floats, rng: np.random.Generator) -> Floats:
    """Standardise (n, d) `values`, and give some columns faults. About half of all tables get none.

    Columns of few values are left alone.
    """
    faults = [fault for fault, chance in FAULTS if rng.random() < chance]
    values = standardise(values)
    for fault in faults:
        share, severity = rng.choice([0.3, 0.7, 1.0, 1.0]), rng.random()
        for column in values.T:
            if rng.random() < share and is_finely_measured(column):
                column[:] = unit_variance(fault(column, severity, rng))
    return values


def is_finely_measured(column: Floats) -> bool:
    """Return whether the column has many distinct values, to judge by its first rows."""
    return len(np.unique(column[:40])) > 10


def _error(x: Floats, severity: float, rng: np.random.Generator) -> Floats:
    return x + (0.05 + 0.55 * severity) * rng.uniform(0.5, 1.3) * rng.normal(size=len(x))


def _exponential(x: Floats, severity: float, rng: np.random.Generator) -> Floats:
    return np.exp((0.25 + 0.85 * severity) * rng.uniform(0.6, 1.3) * 4 * np.tanh(x / 4))


def _warp(x: Floats, severity: float, rng: np.random.Generator) -> Floats:
    match rng.integers(3):
        case 0:
            return np.tanh((0.3 + 0.7 * severity) * (x + rng.normal(0, 0.7)))
        case 1:
            return np.log(x - x.min() + rng.uniform(0.1, 1.5))
    return x * np.abs(x) ** rng.uniform(0, 0.3 + severity)


def _rounding(x: Floats, severity: float, rng: np.random.Generator) -> Floats:
    return np.round(x / (0.05 + severity * rng.random()) + rng.random())


def _censoring(x: Floats, severity: float, rng: np.random.Generator) -> Floats:
    return np.maximum(x, np.quantile(x, 0.5 * severity * rng.random()))


def _outliers(x: Floats, severity: float, rng: np.random.Generator) -> Floats:
    return x + (rng.random(len(x)) < 0.003 + 0.025 * severity) * rng.normal(0, 6, len(x))


FAULTS = (
    (_error, 0.2),
    (_exponential, 0.16),
    (_warp, 0.08),
    (_rounding, 0.1),
    (_censoring, 0.05),
    (_outliers, 0.06),
)
"""Each fault comes with the chance that a table has it."""
