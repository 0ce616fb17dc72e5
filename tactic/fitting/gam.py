"""pyGAM's default `LinearGAM`, in closed form."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.fitting.additive import AdditiveFits

# Row p holds the coefficients of t**p in the four cubic B-splines that are non-zero on a knot interval.
CUBIC_PIECES = np.array([[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]) / 6


@dataclass(frozen=True)
class Gam:
    """This fitter sums cubic B-splines of each parent, and penalises their squared second differences."""

    splines: int = 20
    smoothing: float = 0.6
    """The weight of that penalty."""
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if not 4 <= self.splines <= 100:
            raise InputError(f"fitter.splines must be from 4 to 100, not {self.splines}")
        if not 0 < self.smoothing < np.inf:
            raise InputError(f"fitter.smoothing must be a positive number, not {self.smoothing}")

    def __call__(self, data: Floats) -> AdditiveFits:
        """Prepare the regressions among the columns of the (n, d) `data`."""
        return AdditiveFits(data, SplineBasis(self.splines, self.smoothing))


class SplineBasis:
    """These are the splines, rotated to make their penalty diagonal, without the intercept's constant."""

    def __init__(self, splines: int, smoothing: float) -> None:
        self.intervals = splines - 3
        _, singular, bends = np.linalg.svd(np.diff(np.eye(splines), 2, axis=0), full_matrices=False)
        line = np.arange(splines) - (splines - 1) / 2
        rotation = np.column_stack([line / np.linalg.norm(line), bends.T])
        self.penalty = np.append(0.0, smoothing * singular**2)
        cubics = np.stack([CUBIC_PIECES @ rotation[start : start + 4] for start in range(self.intervals)])
        # One more piece at each end continues the curve along its tangent.
        before, after = np.zeros((2, 1, *cubics.shape[1:]))
        before[0, :2] = cubics[0, 0] - cubics[0, 1], cubics[0, 1]
        after[0, :2] = cubics[-1].sum(axis=0), np.arange(4) @ cubics[-1]
        self._pieces = np.ascontiguousarray(np.concatenate([before, cubics, after]).transpose(1, 0, 2))

    def expand(self, unit: Floats) -> Floats:
        """Evaluate every spline on the (rows, d) values in [0, 1], as (rows, d, width)."""
        return self._evaluate(self._pieces, unit)

    def curve(self, unit: Floats, coefficients: Floats) -> Floats:
        """Evaluate the weighted sum of the splines on (rows,) values. Beyond [0, 1] it is a straight line."""
        return self._evaluate(self._pieces @ coefficients, unit)

    def _evaluate(self, pieces: Floats, unit: Floats) -> Floats:
        """Apply Horner's rule. `pieces` is (power, piece, ...), and the result is (*unit.shape, ...)."""
        position = unit * self.intervals + 1
        piece = np.minimum(np.maximum(position, 0), self.intervals + 1).astype(np.intp)
        offset = (position - piece).reshape(*unit.shape, *[1] * (pieces.ndim - 2))
        values = pieces[3].take(piece, axis=0)
        for power in (2, 1, 0):
            values *= offset
            values += pieces[power].take(piece, axis=0)
        return values
