"""The table that every method takes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tactic.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Table:
    """`values` is (n, d), finite, float64 and in the data's own units. Methods get no constant column."""

    values: Floats
    names: tuple[str, ...]

    @classmethod
    def unnamed(cls, values: Floats) -> Self:
        return cls(np.asarray(values, dtype=np.float64), tuple(f"x{i}" for i in range(values.shape[1])))

    @property
    def n(self) -> int:
        return self.values.shape[0]

    @property
    def d(self) -> int:
        return self.values.shape[1]

    @property
    def binary(self) -> Bools:
        """Which columns hold exactly two values."""
        return two_valued(self.values)

    def select(self, columns: Ints) -> Self:
        return type(self)(self.values[:, columns], tuple(self.names[i] for i in columns))


def two_valued(values: Floats) -> Bools:
    """(..., n, d) -> (..., d)."""
    low, high = values.min(axis=-2, keepdims=True), values.max(axis=-2, keepdims=True)
    return np.asarray(((values == low) != (values == high)).all(axis=-2))


def standardise(values: Floats) -> Floats:
    """Give each column of (..., n, d) mean 0 and variance 1, in float64. A constant column becomes 0."""
    centred = values - values.mean(axis=-2, keepdims=True, dtype=np.float64)
    spread = centred.std(axis=-2, keepdims=True)
    return centred / np.where(spread > 0, spread, np.inf)


def skew_signs(z: Floats) -> Floats:
    """(n, d) standardised -> (d,): -1 for a column that is skewed to the left, otherwise 1."""
    return np.where((z * z * z).mean(axis=0) < -1e-7, -1.0, 1.0)
