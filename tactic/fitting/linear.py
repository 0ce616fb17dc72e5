"""Least squares on the parents."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.arrays import Floats
from tactic.fitting.additive import AdditiveFits


@dataclass(frozen=True)
class Linear:
    revision: ClassVar[int] = 1

    def __call__(self, data: Floats) -> AdditiveFits:
        return AdditiveFits(data, LinearBasis())


class LinearBasis:
    penalty = np.zeros(1)

    def expand(self, unit: Floats) -> Floats:
        return unit[..., None]

    def curve(self, unit: Floats, coefficients: Floats) -> Floats:
        return unit * coefficients[0]
