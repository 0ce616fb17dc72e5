"""One form for all tables that differ only in units, offsets, and the order of rows and columns."""

from dataclasses import dataclass

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.tables.table import skew_signs, standardise


@dataclass(frozen=True, eq=False)
class Canonical:
    values: Floats
    """(rows, d), standardised."""
    columns: Ints
    """Which of the table's columns each one is."""
    mean: Floats
    unit: Floats
    """The table's columns are `mean + unit * values`."""

    def restore_pairs(self, matrix: Floats) -> Floats:
        back = np.argsort(self.columns)
        return matrix[np.ix_(back, back)]

    def restore_rows(self, rows: Floats) -> Floats:
        return (self.mean[None] + self.unit[None] * rows)[:, np.argsort(self.columns)]


def canonical(values: Floats, max_rows: int, rng: np.random.Generator) -> Canonical:
    """A longer table gives a random `max_rows` of its rows, the same ones in whatever order they came."""
    z = standardise(values)
    sign = skew_signs(z)
    z *= sign[None]
    # The keys are rounded, so that the last bits, which do depend on units, decide nothing.
    dependence = np.square(z.T @ z / len(z)).sum(axis=0)
    columns = np.lexsort(np.round([np.abs(z).mean(axis=0), (z * z * z).mean(axis=0), dependence], 7))
    z = z[:, columns]
    z = z[np.lexsort(z.T)]
    if len(z) > max_rows:
        z = z[_sample_rows(z, max_rows, rng)]
    return Canonical(z, columns, values.mean(axis=0)[columns], (sign * values.std(axis=0))[columns])


def _sample_rows(z: Floats, count: int, rng: np.random.Generator) -> Ints:
    rows = rng.choice(len(z), count, replace=False)
    # A column that is nearly constant keeps one of its rare values.
    flat = np.flatnonzero(np.ptp(z[rows], axis=0) == 0)
    return np.union1d(rows, np.abs(z[:, flat]).argmax(axis=0))
