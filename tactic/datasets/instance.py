"""A table with its true graph, and the shape of everything that yields one."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tactic.arrays import Bools
from tactic.tables.table import Table


@dataclass(frozen=True, eq=False)
class Instance:
    table: Table
    truth: Bools
    """(d, d), in the order of the table's columns."""


class DataSource(Protocol):
    """A frozen dataclass of settings: an option of the `data` group."""

    def __call__(self, rng: np.random.Generator) -> Instance: ...
