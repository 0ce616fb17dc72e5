"""Sums of Chebyshev polynomials of the parents, after Froehlich and Koeppl (2024)."""

from dataclasses import dataclass
from math import factorial
from typing import ClassVar

import numpy as np
from numpy.polynomial.chebyshev import chebvander

from tactic.arrays import Floats
from tactic.data.table import standardise


@dataclass(frozen=True)
class Chebyshev:
    """One polynomial per parent, each with standard deviation `strength`.

    With probability `interaction`, a node also depends on the products of pairs of its parents.
    """

    degree: int = 4
    strength: float = 1.0
    interaction: float = 0.5
    revision: ClassVar[int] = 1

    def __call__(self, parents: Floats, rng: np.random.Generator) -> Floats:
        count = parents.shape[1]
        centred = parents - parents.mean(axis=0)
        inputs = centred / np.maximum(np.abs(centred).max(axis=0), np.finfo(float).tiny)
        basis = chebvander(inputs, self.degree)[..., 1:]
        signal = standardise(np.einsum("npk,pk->np", basis, self._coefficients(count, rng))).sum(axis=1)
        if count > 1 and rng.random() < self.interaction:
            weights = np.triu(rng.uniform(-1, 1, (count, count)), 1)
            signal += standardise((inputs @ weights * inputs).sum(axis=1, keepdims=True))[:, 0]
        return self.strength * signal

    def _coefficients(self, count: int, rng: np.random.Generator) -> Floats:
        """(count, degree): a random, non-empty choice among T1 .. T`degree`, damped by k!."""
        ranks = rng.random((count, self.degree)).argsort(axis=1)
        used = ranks < rng.integers(1, self.degree + 1, (count, 1))
        damping = np.array([factorial(k + 1) for k in range(self.degree)])
        return used * rng.uniform(-1, 1, (count, self.degree)) / damping
