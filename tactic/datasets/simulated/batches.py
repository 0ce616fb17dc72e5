"""Batch effects on the tables of any other data source."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from tactic.datasets.instance import DataSource, Instance
from tactic.errors import InputError, check_at_least
from tactic.tables.table import Environments


@dataclass(frozen=True)
class Batches:
    """Split the rows into `count` batches, and shift each batch's continuous columns. The graph stays."""

    source: DataSource
    count: int = 2
    shift: float = 1.0
    """The standard deviation of a batch's shift, in units of the column's own."""
    environments: bool = True
    """False hides the batches."""
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(2, "data", count=self.count)
        check_at_least(0, "data", shift=self.shift)

    def __call__(self, rng: np.random.Generator) -> Instance:
        """Draw an instance from `source`, and shift each of its batches."""
        instance = self.source(rng)
        table = instance.table
        if table.environments is not None:
            raise InputError("data.source has environments of its own, which batches would replace")
        batch = np.arange(table.n) * self.count // table.n
        is_continuous = [kind == "continuous" for kind in table.kinds]
        spreads = np.where(is_continuous, np.nanstd(table.values, axis=0), 0)
        values = table.values + rng.normal(0, self.shift * spreads, (self.count, table.d))[batch]
        named = Environments(batch, tuple(f"batch {number + 1}" for number in range(self.count)))
        return replace(
            instance, table=replace(table, values=values, environments=named if self.environments else None)
        )
