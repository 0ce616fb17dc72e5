"""A table with its true graph, and the shape of everything that yields one."""

from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np

from tactic.arrays import Bools
from tactic.tables.table import Table


@dataclass(frozen=True, eq=False)
class Instance:
    table: Table
    truth: Bools
    """(d, d), in the order of the table's columns. It may have cycles."""
    known: Bools | None = None
    """(d, d): the edges known to be present or absent. Giving it asks for the metrics of cases."""
    confounded: Bools | None = None
    """(d, d), symmetric: the pairs that have a hidden common cause, if that is known."""
    weight: float | None = None
    """What the instance counts for in its benchmark, if not all count alike."""

    def shuffled(self, rng: np.random.Generator) -> Self:
        """The same with its columns in a random order, since many files list causes first."""
        order = rng.permutation(self.table.d)
        matrices = {name: getattr(self, name) for name in ("truth", "known", "confounded")}
        moved = {
            name: matrix[np.ix_(order, order)] for name, matrix in matrices.items() if matrix is not None
        }
        return replace(self, table=self.table.select(order), **moved)


class DataSource(Protocol):
    """A frozen dataclass of settings: an option of the `data` group."""

    def __call__(self, rng: np.random.Generator) -> Instance: ...
