"""Noise distributions, before each node's own scale is applied."""

from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np

from tactic.arrays import Floats


class Noise(Protocol):
    def __call__(self, n: int, rng: np.random.Generator) -> Floats: ...


@dataclass(frozen=True)
class Gaussian:
    revision: ClassVar[int] = 1

    def __call__(self, n: int, rng: np.random.Generator) -> Floats:
        return rng.normal(size=n)


@dataclass(frozen=True)
class Uniform:
    half_width: float = 1.0
    revision: ClassVar[int] = 1

    def __call__(self, n: int, rng: np.random.Generator) -> Floats:
        return rng.uniform(-self.half_width, self.half_width, n)


@dataclass(frozen=True)
class Laplace:
    revision: ClassVar[int] = 1

    def __call__(self, n: int, rng: np.random.Generator) -> Floats:
        return rng.laplace(size=n)
