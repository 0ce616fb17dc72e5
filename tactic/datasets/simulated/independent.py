"""Columns with no edge among them, for counting false discoveries."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from tactic.datasets.instance import Instance
from tactic.datasets.simulated.synthetic import check_columns, check_rows
from tactic.tables.table import Table


@dataclass(frozen=True)
class Independent:
    """This simulates `n` rows of `d` independent columns, all from one family of distributions."""

    family: Literal["gaussian", "skewed", "heavy_tailed", "counts"] = "gaussian"
    d: int = 10
    n: int = 200
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_columns(self.d)
        check_rows(self.n)

    def __call__(self, rng: np.random.Generator) -> Instance:
        """Draw an instance, whose true graph is empty."""
        shape = self.n, self.d
        values = {
            "gaussian": lambda: rng.normal(size=shape),
            "skewed": lambda: rng.lognormal(size=shape),
            "heavy_tailed": lambda: rng.standard_t(2, shape),
            "counts": lambda: rng.poisson(rng.uniform(1, 8, (1, self.d)), shape).astype(float),
        }[self.family]()
        return Instance(Table.unnamed(values), np.zeros((self.d, self.d), dtype=bool))
