"""A table with its true graph, and the shape of everything that yields one."""

from dataclasses import dataclass, replace
from typing import Literal, Protocol, Self

import numpy as np

from tactic.arrays import Bools
from tactic.graphs.knowledge import Knowledge
from tactic.tables.table import Table

Among = Literal["all", "treated"]
"""Whose effect is meant: that of all rows, or of the rows that have the second value of the change."""


@dataclass(frozen=True)
class KnownEffect:
    """The true change in the mean of the column `outcome` when the column `cause` is set to another value."""

    cause: str
    outcome: str
    change: tuple[float | str, float | str]
    """The two values or levels of the cause."""
    value: float
    among: Among = "all"


@dataclass(frozen=True, eq=False)
class Instance:
    """A table with what is known to be true of it, against which a method is scored."""

    table: Table
    truth: Bools
    """(d, d), in the order of the table's columns. It may have cycles."""
    known: Bools | None = None
    """(d, d): the edges known to be present or absent. Giving it asks for the metrics of cases."""
    confounded: Bools | None = None
    """(d, d), symmetric: the pairs that have a hidden common cause, if that is known."""
    weight: float | None = None
    """What the instance counts for in its benchmark, if not all count alike."""
    effects: tuple[KnownEffect, ...] = ()
    """The total effects that are known. Giving any asks for the metrics of effects."""
    knowledge: Knowledge | None = None
    """What any user would know of the order. Estimates of `effects` obey it, and no method sees it."""
    lags: Bools | None = None
    """(d, d, longest lag + 1): the delays, from 0, at which each true edge acts, if those are known."""
    factors: Bools | None = None
    """(factors, d): the columns of each hidden cause that drives many. `confounded` includes their pairs."""

    def shuffled(self, rng: np.random.Generator) -> Self:
        """Return the same instance with its columns in a random order, since many files list causes first."""
        order = rng.permutation(self.table.d)
        matrices = {name: getattr(self, name) for name in ("truth", "known", "confounded", "lags")}
        moved = {
            name: matrix[np.ix_(order, order)] for name, matrix in matrices.items() if matrix is not None
        }
        knowledge = self.knowledge and self.knowledge.select(order)
        factors = None if self.factors is None else self.factors[:, order]
        return replace(self, table=self.table.select(order), knowledge=knowledge, factors=factors, **moved)


class DataSource(Protocol):
    """A frozen dataclass of settings: an option of the `data` group."""

    def __call__(self, rng: np.random.Generator) -> Instance:
        """Draw or read an instance, with all its randomness from `rng`."""
