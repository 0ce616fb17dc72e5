"""The shape of a mechanism."""

from typing import Protocol

import numpy as np

from tactic.arrays import Floats


class Mechanism(Protocol):
    def __call__(self, parents: Floats, rng: np.random.Generator) -> Floats:
        """Draw one function of the family and apply it: (n, parents) -> (n,). A root has no columns."""
