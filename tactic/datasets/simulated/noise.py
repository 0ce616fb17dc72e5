"""Noise distributions, before each node's own scale is applied."""

from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np

from tactic.arrays import Floats


class Noise(Protocol):
    """A noise distribution is an option of the `noise` group."""

    def __call__(self, n: int, rng: np.random.Generator) -> Floats:
        """Draw `n` independent values."""


@dataclass(frozen=True)
class Gaussian:
    """This noise is standard normal."""

    revision: ClassVar[int] = 1

    def __call__(self, n: int, rng: np.random.Generator) -> Floats:
        """Draw `n` independent values."""
        return rng.normal(size=n)


@dataclass(frozen=True)
class Uniform:
    """This noise is uniform from -`half_width` to `half_width`."""

    half_width: float = 1.0
    revision: ClassVar[int] = 1

    def __call__(self, n: int, rng: np.random.Generator) -> Floats:
        """Draw `n` independent values."""
        return rng.uniform(-self.half_width, self.half_width, n)


@dataclass(frozen=True)
class Laplace:
    """This noise is Laplace with scale 1, and so with variance 2."""

    revision: ClassVar[int] = 1

    def __call__(self, n: int, rng: np.random.Generator) -> Floats:
        """Draw `n` independent values."""
        return rng.laplace(size=n)
