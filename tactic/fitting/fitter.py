"""What a fitter offers: the structure-induced mechanisms (SIM) of section 4.1."""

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
