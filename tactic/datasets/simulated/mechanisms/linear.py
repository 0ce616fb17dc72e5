"""Weighted sums."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.arrays import Floats


@dataclass(frozen=True)
class Linear:
    """Each weight has a random sign, and a size drawn uniformly from the range `weight`."""

    weight: tuple[float, float] = (1.0, 3.0)
    noise_scale: tuple[float, float] = (0.2, 2.0)
    revision: ClassVar[int] = 1

    def __call__(self, parents: Floats, rng: np.random.Generator) -> Floats:
        """Draw the weights, and apply them to the (n, p) `parents`."""
        count = parents.shape[1]
        signs = np.where(rng.random(count) < 0.5, -1.0, 1.0)
        return parents @ (signs * rng.uniform(*self.weight, count))
