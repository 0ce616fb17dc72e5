"""The tables of any other data source, in other units."""

import math
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from tactic.datasets.instance import DataSource, Instance
from tactic.errors import InputError


@dataclass(frozen=True)
class Rescaled:
    """Multiply every continuous column by `factor`. A seed gives the table that the source gives alone."""

    source: DataSource
    factor: float = 1000.0
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if not 0 < self.factor < math.inf:
            raise InputError(f"data.factor must be a positive number, not {self.factor}")

    def __call__(self, rng: np.random.Generator) -> Instance:
        """Draw an instance from the source, and rescale its table."""
        instance = self.source(rng)
        table = instance.table
        factors = [self.factor if kind == "continuous" else 1.0 for kind in table.kinds]
        return replace(instance, table=replace(table, values=table.values * factors))
