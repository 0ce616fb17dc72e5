"""Sums of Chebyshev polynomials of the parents, after Froehlich and Koeppl (2024)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.polynomial.chebyshev import chebvander

from tactic.arrays import Floats
from tactic.errors import check_at_least
from tactic.tables.table import standardise


@dataclass(frozen=True)
class Chebyshev:
    """Each parent adds an equally strong polynomial, and the sum has the standard deviation `strength`.

    With probability `interaction`, one more term holds the products of pairs of parents.
    """

    degree: int = 4
    strength: float = 1.2
    interaction: float = 0.5
    noise_scale: tuple[float, float] = (0.2, 2.5)
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(1, "mechanism", degree=self.degree)

    def __call__(self, parents: Floats, rng: np.random.Generator) -> Floats:
        """Draw the polynomials, and apply them to the (n, p) `parents`."""
        rows, count = parents.shape
        if count == 0:
            return np.zeros(rows)
        centred = parents - parents.mean(axis=0)
        inputs = centred / np.maximum(np.abs(centred).max(axis=0), np.finfo(float).tiny)
        terms = np.einsum(
            "npk,pk->np", chebvander(inputs, self.degree)[..., 1:], self._coefficients(count, rng)
        )
        if count > 1 and rng.random() < self.interaction:
            weights = np.triu(rng.uniform(-1, 1, (count, count)), 1)
            terms = np.column_stack([terms, (inputs @ weights * inputs).sum(axis=1)])
        return self.strength * standardise(standardise(terms).sum(axis=1, keepdims=True))[:, 0]

    def _coefficients(self, count: int, rng: np.random.Generator) -> Floats:
        """Draw (count, degree) coefficients. Each parent uses some of T1 to T`degree`, and at least one."""
        places = rng.random((count, self.degree)).argsort(axis=1)
        used = places < rng.integers(1, self.degree + 1, (count, 1))
        return used * rng.uniform(-1, 1, (count, self.degree))
