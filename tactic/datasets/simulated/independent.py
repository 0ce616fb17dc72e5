"""Columns with no edge among them, for counting false discoveries."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np

from tactic.arrays import Floats
from tactic.datasets.instance import Instance
from tactic.datasets.simulated.synthetic import check_columns, check_rows
from tactic.tables.table import Table, standardise

Family = Literal[
    "gaussian",
    "skewed",
    "heavy_tailed",
    "counts",
    "random_walks",
    "shared_season",
    "shared_trend",
    "subject_offsets",
]
VISITS = 10
"""The number of rows of each subject."""
PERIODS = (7, 12, 24, 52)
"""The usual lengths of a season: a week of days, a year of months, a day of hours and a year of weeks."""


@dataclass(frozen=True)
class Independent:
    """This simulates `n` rows of `d` columns, none of which causes another, all from one family.

    In the last four families the rows depend on each other, which makes the columns look related.
    """

    family: Family = "gaussian"
    d: int = 10
    n: int = 200
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_columns(self.d)
        check_rows(self.n)

    def __call__(self, rng: np.random.Generator) -> Instance:
        """Draw an instance, whose true graph is empty."""
        shape, subjects = (self.n, self.d), np.arange(self.n) // VISITS
        values = {
            "gaussian": lambda: rng.normal(size=shape),
            "skewed": lambda: rng.lognormal(size=shape),
            "heavy_tailed": lambda: rng.standard_t(2, shape),
            "counts": lambda: rng.poisson(rng.uniform(1, 8, (1, self.d)), shape).astype(float),
            "random_walks": lambda: rng.normal(size=shape).cumsum(axis=0),
            "shared_season": lambda: _with_noise(_seasons(self.n, self.d, rng), rng),
            "shared_trend": lambda: _with_noise(_trends(self.n, self.d, rng), rng),
            "subject_offsets": lambda: _with_noise(
                rng.normal(size=(subjects[-1] + 1, self.d))[subjects], rng
            ),
        }[self.family]()
        table = replace(
            Table.unnamed(values), subjects=subjects if self.family == "subject_offsets" else None
        )
        return Instance(table, np.zeros((self.d, self.d), dtype=bool))


def _seasons(n: int, d: int, rng: np.random.Generator) -> Floats:
    """All columns repeat with one period. Each has its own phases, and its own share of the overtone."""
    angles = 2 * np.pi * np.arange(n)[:, None] / rng.choice(PERIODS)
    first, second = rng.uniform(0, 2 * np.pi, (2, d))
    return standardise(np.sin(angles + first) + rng.uniform(0, 0.6, d) * np.sin(2 * angles + second))


def _trends(n: int, d: int, rng: np.random.Generator) -> Floats:
    """All columns rise or fall along one curve, which may speed up or level off."""
    curve = np.linspace(0, 1, n)[:, None] ** rng.uniform(0.5, 2)
    return standardise(curve * rng.choice([-1, 1], d))


def _with_noise(pattern: Floats, rng: np.random.Generator) -> Floats:
    """Add Gaussian noise to each column of `pattern`, which stays one to three times as strong."""
    return pattern * rng.uniform(1, 3, pattern.shape[1]) + rng.normal(size=pattern.shape)
