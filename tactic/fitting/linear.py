"""Least squares on the parents."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.arrays import Floats
from tactic.fitting.additive import AdditiveFits


@dataclass(frozen=True)
class Linear:
    """This fitter regresses each node linearly on its parents."""

    revision: ClassVar[int] = 1

    def __call__(self, data: Floats) -> AdditiveFits:
        """Prepare the regressions among the columns of the (n, d) `data`."""
        return AdditiveFits(data, LinearBasis())


class LinearBasis:
    """The only function of a parent is the parent itself, and it has no penalty."""

    penalty = np.zeros(1)

    def expand(self, unit: Floats) -> Floats:
        """Return the (rows, d) values as (rows, d, 1)."""
        return unit[..., None]

    def curve(self, unit: Floats, coefficients: Floats) -> Floats:
        """Return the (rows,) values times their slope."""
        return unit * coefficients[0]
