"""Missing cells in the tables of any other data source."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np
import pandas as pd

from tactic.arrays import Bools, Floats
from tactic.datasets.instance import DataSource, Instance
from tactic.errors import InputError

MOST_OF_A_COLUMN = 0.9
DEPENDENCE = 4
"""The log-odds of a dependent gap differ by this much between the two ends of the column that it follows."""


@dataclass(frozen=True)
class Gaps:
    """Blank a `share` of all cells. The source draws first, so a seed gives the table that it gives alone."""

    source: DataSource
    share: float = 0.25
    pattern: Literal["random", "dependent"] = "random"
    """With "dependent", a third of the columns stay whole, and the gaps of the others each follow one."""
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if not 0 <= self.share <= MOST_OF_A_COLUMN:
            raise InputError(f"data.share must lie from 0 to {MOST_OF_A_COLUMN}, not {self.share}")

    def __call__(self, rng: np.random.Generator) -> Instance:
        """Draw an instance from `source`, and blank some of its cells."""
        instance = self.source(rng)
        values = instance.table.values
        if self.pattern == "random":
            gaps = rng.random(values.shape) < self.share
        else:
            gaps = self._dependent(values, rng)
        return replace(instance, table=replace(instance.table, values=np.where(gaps, np.nan, values)))

    def _dependent(self, values: Floats, rng: np.random.Generator) -> Bools:
        n, d = values.shape
        whole, others = np.split(rng.permutation(d), [max(d // 3, 1)])
        share = self.share * d / len(others)
        if share > MOST_OF_A_COLUMN:
            raise InputError(f"data.share={self.share} is too much for dependent gaps in {d} columns")
        gaps = np.zeros((n, d), dtype=bool)
        for column in others:
            driver = rng.choice([-1, 1]) * values[:, rng.choice(whole)]
            rank = (pd.Series(driver).rank(method="min", na_option="bottom").to_numpy() - 1) / n
            gaps[np.argsort(DEPENDENCE * rank + rng.logistic(size=n))[: round(share * n)], column] = True
        return gaps
