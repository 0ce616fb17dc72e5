"""What a fitter offers: the structure-induced mechanisms (SIM) of section 4.1."""

import math
from collections.abc import Callable
from typing import Protocol, TypeAlias, runtime_checkable

import numpy as np

from tactic.arrays import Floats


class FittedNode(Protocol):
    """One column regressed on its parents, in the units of the data that the fitter was given."""

    @property
    def residuals(self) -> Floats:
        """(n,): observed less fitted."""

    @property
    def rss(self) -> float:
        """The residual sum of squares, which a fitter may know without the residuals."""

    @property
    def scale(self) -> float:
        """The estimated standard deviation of the noise."""

    def predict(self, parent_values: Floats) -> Floats:
        """(rows, parents) -> (rows,)."""


@runtime_checkable
class FittedCategory(Protocol):
    """A fitted node that takes one of its levels, and has no noise to add."""

    def draw(self, parent_values: Floats, rng: np.random.Generator) -> Floats:
        """(rows, parents) -> (rows,)."""


class Fits(Protocol):
    """Every regression among the columns of one (n, d) array."""

    @property
    def data(self) -> Floats: ...

    def fit(self, node: int, parents: tuple[int, ...]) -> FittedNode: ...


Fitter: TypeAlias = Callable[[Floats], Fits]
# An exact copy of a column leaves only rounding error, whose logarithm would decide the score.
SMALLEST_SCALE = 1e-4


def noise_scale(rss: float, residual_dof: float, spread: float) -> float:
    """sqrt(RSS / (n - edof)), as in pyGAM, for a column whose standard deviation is `spread`.

    A fit with less than one degree of freedom to spare passes through the data and has measured no
    noise, so it gets no credit: its scale is the column's own.
    """
    if residual_dof < 1:
        return spread
    return max(math.sqrt(rss / residual_dof), SMALLEST_SCALE * spread)
