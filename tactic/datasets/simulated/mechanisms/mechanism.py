"""The shape of a mechanism."""

from typing import Protocol

import numpy as np

from tactic.arrays import Floats

NOISE_SCALE = (0.2, 2.0)


class Mechanism(Protocol):
    """A mechanism is a family of functions, and an option of the `mechanism` group.

    It may have a range `noise_scale`, from which each node draws the factor on its noise. The default is
    NOISE_SCALE.
    """

    def __call__(self, parents: Floats, rng: np.random.Generator) -> Floats:
        """Draw one function of the family and apply it: (n, parents) -> (n,). A root has no columns."""
