"""What a fitter offers: the structure-induced mechanisms (SIM) of section 4.1."""

import math
from collections.abc import Callable
from typing import Protocol, TypeAlias, runtime_checkable

import numpy as np

from tactic.arrays import Floats


class FittedNode(Protocol):
    """A fitted node is one column regressed on its parents, in the units that the fitter was given."""

    @property
    def residuals(self) -> Floats:
        """Return the (n,) observed values less the fitted ones."""

    @property
    def rss(self) -> float:
        """Return the residual sum of squares, which a fitter may know without the residuals."""

    @property
    def scale(self) -> float:
        """Return the estimated standard deviation of the noise."""

    def predict(self, parent_values: Floats) -> Floats:
        """Return the (rows,) fitted mean at the (rows, parents) `parent_values`."""


@runtime_checkable
class FittedCategory(Protocol):
    """A fitted category takes one of its levels, and has no noise to add."""

    def draw(self, parent_values: Floats, rng: np.random.Generator) -> Floats:
        """Draw a level for each of the (rows, parents) `parent_values`."""


class Fits(Protocol):
    """A fitter returns this, which can regress any column of one array on any others."""

    @property
    def data(self) -> Floats:
        """Return the (n, d) array."""

    def fit(self, node: int, parents: tuple[int, ...]) -> FittedNode:
        """Regress the column `node` on the columns `parents`."""


Fitter: TypeAlias = Callable[[Floats], Fits]
# An exact copy of a column leaves only rounding error, whose logarithm would decide the score.
SMALLEST_SCALE = 1e-4


def noise_scale(rss: float, residual_dof: float, spread: float) -> float:
    """Return sqrt(RSS / (n - edof)), as pyGAM does, for a column whose standard deviation is `spread`.

    A fit with less than one degree of freedom to spare passes through the data and has measured no noise, so
    it gets no credit: its scale is the column's own.
    """
    if residual_dof < 1:
        return spread
    return max(math.sqrt(rss / residual_dof), SMALLEST_SCALE * spread)
