"""The table that every method takes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np

from tactic.arrays import Bools, Floats, Ints

Kind = Literal["continuous", "ordered", "unordered"]


@dataclass(frozen=True, eq=False)
class Environments:
    """The conditions, batches or sites that a table's rows come from."""

    of_row: Ints
    """(n,): each row's place in `labels`."""
    labels: tuple[str, ...]
    targets: Bools | None = None
    """(labels, d): the columns that each environment acts on, if that is known."""


@dataclass(frozen=True, eq=False)
class Table:
    """`values` is (n, d), float64 and in the data's own units. Methods get no constant column.

    A missing cell is NaN, and a category is its level's number, from 0. A method meets missing cells,
    unordered columns and environments only if it lists them in its `handles`.
    """

    values: Floats
    names: tuple[str, ...]
    kinds: tuple[Kind, ...] = ()
    """Left out, every column is continuous. A two-valued category is `ordered`."""
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By a column's name, the labels that 0, 1, ... stand for, where it has labels."""
    environments: Environments | None = None

    def __post_init__(self) -> None:
        if not self.kinds:
            object.__setattr__(self, "kinds", ("continuous",) * len(self.names))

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
    def missing(self) -> Bools:
        """(n, d)."""
        return np.isnan(self.values)

    @property
    def unordered(self) -> Bools:
        return np.array([kind == "unordered" for kind in self.kinds], dtype=bool)

    @property
    def binary(self) -> Bools:
        """Which columns hold exactly two values."""
        return two_valued(self.values)

    @property
    def acted_on(self) -> Bools:
        """(n, d): the cells that an experiment is known to have acted on."""
        if self.environments is None or self.environments.targets is None:
            return np.zeros(self.values.shape, dtype=bool)
        return self.environments.targets[self.environments.of_row]

    def select(self, columns: Ints) -> Self:
        names, environments = tuple(self.names[i] for i in columns), self.environments
        if environments is not None and environments.targets is not None:
            environments = replace(environments, targets=environments.targets[:, columns])
        levels = {name: self.levels[name] for name in names if name in self.levels}
        return type(self)(
            self.values[:, columns], names, tuple(self.kinds[i] for i in columns), levels, environments
        )

    def select_rows(self, rows: Ints | Bools) -> Self:
        """Levels and environments keep their numbers, even those that no row is left of."""
        environments = self.environments and replace(self.environments, of_row=self.environments.of_row[rows])
        return replace(self, values=self.values[rows], environments=environments)


def two_valued(values: Floats) -> Bools:
    """(..., n, d) -> (..., d). Missing cells do not count."""
    low, high = (extreme.reduce(values, axis=-2, keepdims=True) for extreme in (np.fmin, np.fmax))
    between = ((values > low) & (values < high)).any(axis=-2)
    return np.asarray((low < high)[..., 0, :] & ~between)


def column_means(values: Floats) -> Floats:
    """(..., n, d) -> (..., d). As a product, which is several times quicker than `mean` on few columns."""
    return np.ones(values.shape[-2]) @ values / values.shape[-2]


def standardise(values: Floats) -> Floats:
    """Give each column of (..., n, d) mean 0 and variance 1, in float64. A constant column becomes 0."""
    centred = np.subtract(values, values[..., :1, :], dtype=np.float64)
    centred -= column_means(centred)[..., None, :]
    spread = np.sqrt(column_means(centred * centred))[..., None, :]
    return centred / np.where(spread > 0, spread, np.inf)


def skew_signs(z: Floats) -> Floats:
    """(n, d) standardised -> (d,): -1 for a column that is skewed to the left, otherwise 1."""
    return np.where(column_means(z * z * z) < -1e-7, -1.0, 1.0)
