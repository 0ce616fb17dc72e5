"""The table that every method takes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np

from tactic.arrays import Bools, Floats, Ints

Kind = Literal["continuous", "ordered", "unordered"]


@dataclass(frozen=True, eq=False)
class Environments:
    """Environments are the conditions, batches or sites that a table's rows come from."""

    of_row: Ints
    """(n,): each row's place in `labels`."""
    labels: tuple[str, ...]
    """The name of each environment."""
    targets: Bools | None = None
    """(labels, d): the columns that each environment acts on, if that is known."""


@dataclass(frozen=True, eq=False)
class Time:
    """Time says when each row was taken, in steps, which are the usual distance between rows."""

    of_row: Floats
    """(n,): each row's time, from 0. It rises within a subject, and may skip steps or fall between them."""
    step: float = 1.0
    """The length of a step, in `unit`."""
    unit: str = ""
    """The singular of the table's own unit, such as "day". It is empty if the rows are only counted."""


@dataclass(frozen=True, eq=False)
class Table:
    """A table holds the rows that a method learns from. Methods get no constant column.

    A missing cell is NaN, and a category is its level's number, from 0. A method meets missing cells,
    unordered columns, environments and subjects only if it lists them in its `handles`.
    """

    values: Floats
    """The (n, d) values, as float64 and in the data's own units."""
    names: tuple[str, ...]
    kinds: tuple[Kind, ...] = ()
    """The kind of each column, which is continuous by default. A two-valued category is `ordered`."""
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The labels that 0, 1, ... stand for, by the name of each column that has labels."""
    environments: Environments | None = None
    time: Time | None = None
    """If the rows have times, they are in order of time within each subject."""
    subjects: Ints | None = None
    """(n,): the number of the patient, run or other unit that each row measures. Each one's rows lie
    together. Their labels are not kept, so no output can show them.
    """
    serial: bool | None = None
    """Whether the user has said that the rows follow each other in time. None leaves it to the method."""
    max_lag: int | None = None
    """The longest delay to look for, in steps. None leaves it to the method."""

    def __post_init__(self) -> None:
        if not self.kinds:
            object.__setattr__(self, "kinds", ("continuous",) * len(self.names))

    @classmethod
    def unnamed(cls, values: Floats) -> Self:
        """Make a table of (n, d) continuous `values`, with columns named x0, x1 and so on."""
        return cls(np.asarray(values, dtype=np.float64), tuple(f"x{i}" for i in range(values.shape[1])))

    @property
    def n(self) -> int:
        """Return the number of rows."""
        return self.values.shape[0]

    @property
    def d(self) -> int:
        """Return the number of columns."""
        return self.values.shape[1]

    @property
    def missing(self) -> Bools:
        """Mark the missing cells, as (n, d)."""
        return np.isnan(self.values)

    @property
    def unordered(self) -> Bools:
        """Mark the columns whose levels have no order, as (d,)."""
        return np.array([kind == "unordered" for kind in self.kinds], dtype=bool)

    @property
    def binary(self) -> Bools:
        """Mark the columns that hold exactly two values, as (d,)."""
        return two_valued(self.values)

    @property
    def acted_on(self) -> Bools:
        """Mark the cells that an experiment is known to have intervened on, as (n, d)."""
        if self.environments is None or self.environments.targets is None:
            return np.zeros(self.values.shape, dtype=bool)
        return self.environments.targets[self.environments.of_row]

    def select(self, columns: Ints) -> Self:
        """Return the table of these `columns`, in that order."""
        names, environments = tuple(self.names[i] for i in columns), self.environments
        if environments is not None and environments.targets is not None:
            environments = replace(environments, targets=environments.targets[:, columns])
        levels = {name: self.levels[name] for name in names if name in self.levels}
        values, kinds = self.values[:, columns], tuple(self.kinds[i] for i in columns)
        return replace(
            self, values=values, names=names, kinds=kinds, levels=levels, environments=environments
        )

    def select_rows(self, rows: Ints | Bools) -> Self:
        """Return the table of these `rows`. Levels, environments and subjects keep their numbers."""
        environments = self.environments and replace(self.environments, of_row=self.environments.of_row[rows])
        time = self.time and replace(self.time, of_row=self.time.of_row[rows])
        subjects = None if self.subjects is None else self.subjects[rows]
        return replace(
            self, values=self.values[rows], environments=environments, time=time, subjects=subjects
        )


def two_valued(values: Floats) -> Bools:
    """Mark, as (..., d), the columns of (..., n, d) that hold exactly two values beside their gaps."""
    low, high = (extreme.reduce(values, axis=-2, keepdims=True) for extreme in (np.fmin, np.fmax))
    between = ((values > low) & (values < high)).any(axis=-2)
    return np.asarray((low < high)[..., 0, :] & ~between)


def column_means(values: Floats) -> Floats:
    """Average (..., n, d) over its rows by a product, which is far quicker than `mean` on few columns."""
    return np.ones(values.shape[-2]) @ values / values.shape[-2]


def standardise(values: Floats) -> Floats:
    """Give each column of (..., n, d) mean 0 and variance 1, in float64. A constant column becomes 0."""
    centred = np.subtract(values, values[..., :1, :], dtype=np.float64)
    centred -= column_means(centred)[..., None, :]
    spread = np.sqrt(column_means(centred * centred))[..., None, :]
    return centred / np.where(spread > 0, spread, np.inf)


def skew_signs(z: Floats) -> Floats:
    """Return -1 for each column of the standardised (n, d) `z` that is skewed to the left, and else 1."""
    return np.where(column_means(z * z * z) < -1e-7, -1.0, 1.0)
