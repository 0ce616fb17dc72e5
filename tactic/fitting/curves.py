"""The functions of the parents from which a Bayesian mechanism is built."""

import numpy as np

from tactic.arrays import Floats

CURVE_WEIGHTS = np.array([1.0, 0.6, 0.45, 0.4, 0.3, 0.25])
"""Prior standard deviations of a parent's curves: the rougher, the smaller."""
N_CURVES = len(CURVE_WEIGHTS)
BOUND = 5


def clip_outliers(z: Floats) -> Floats:
    """Leave ordinary standard scores as they are, and bend large ones so that none exceeds `BOUND`."""
    return z / np.sqrt(np.sqrt(1 + np.square(np.square(z / BOUND))))


class ColumnCurves:
    """These are two powers and four rank polynomials of a standardised column.

    They are orthogonal to the column and to each other. `observed` holds their (N_CURVES, n) values.
    """

    def __init__(self, column: Floats) -> None:
        self._values, counts = np.unique(column, return_counts=True)
        self._places = (2 * np.cumsum(counts) - counts) / len(column) - 1
        raw = self._raw(column)
        gram = raw @ raw.T / len(column)
        # The ridge sends to zero the curves that a column of few values cannot tell apart.
        ridge = np.diag([1e-12] * 2 + [1e-3] * N_CURVES)
        self._mixing = CURVE_WEIGHTS[:, None] * np.linalg.inv(np.linalg.cholesky(gram + ridge))[2:]
        self.observed: Floats = self._mixing @ raw

    def __call__(self, z: Floats) -> Floats:
        """Evaluate the curves at (rows,) new values, as (N_CURVES, rows)."""
        return self._mixing @ self._raw(z)

    def _raw(self, z: Floats) -> Floats:
        """Return a constant, the column and its curves, before they are made orthogonal."""
        bounded, rank = clip_outliers(z), np.interp(z, self._values, self._places)
        square = rank * rank
        # These are the first four Legendre polynomials, less their constants and roughly of unit variance.
        polynomials = [2 * rank, 3.4 * square, rank * (6.6 * square - 4), square * (13 * square - 11.2)]
        return np.stack([np.ones(len(z)), z, bounded * bounded, bounded * bounded * bounded, *polynomials])


class LevelCurves:
    """For an unordered column, its further contrasts take the place of curves, as functions of its first."""

    def __init__(self, column: Floats, contrasts: Floats) -> None:
        further = contrasts.T[1 : N_CURVES + 1]
        self.observed: Floats = np.pad(further, ((0, N_CURVES - len(further)), (0, 0)))
        self._values, first = np.unique(column, return_index=True)
        self._of_level = self.observed[:, first]

    def __call__(self, z: Floats) -> Floats:
        """Return the (N_CURVES, rows) contrasts of the level that is nearest to each of `z`."""
        return self._of_level[:, np.searchsorted((self._values[1:] + self._values[:-1]) / 2, z)]
