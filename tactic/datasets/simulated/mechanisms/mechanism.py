"""The shape of a mechanism."""

from typing import Protocol

import numpy as np

from tactic.arrays import Floats


class Mechanism(Protocol):
    @property
    def noise_scale(self) -> tuple[float, float]:
        """The range from which each node draws the factor on its noise."""

    def __call__(self, parents: Floats, rng: np.random.Generator) -> Floats:
        """Draw one function of the family and apply it: (n, parents) -> (n,). A root has no columns."""
