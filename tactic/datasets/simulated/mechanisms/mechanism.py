"""The shape of a mechanism."""

from typing import Protocol

import numpy as np

from tactic.arrays import Floats

NOISE_SCALE = (0.2, 2.0)


class Mechanism(Protocol):
    """Each node draws the factor on its noise from the range `noise_scale`, or else from NOISE_SCALE."""

    def __call__(self, parents: Floats, rng: np.random.Generator) -> Floats:
        """Draw one function of the family and apply it: (n, parents) -> (n,). A root has no columns."""
