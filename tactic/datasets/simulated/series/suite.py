"""Eight families of series with known lags, which pretraining never draws from.

As in the stress suite, the development half may be studied, and the sealed half is only for reporting. The
split and the families are fixed: add new ones, but change none.
"""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from tactic.datasets.instance import Instance
from tactic.datasets.simulated.series import development, sealed
from tactic.datasets.simulated.stress import Rng
from tactic.datasets.simulated.synthetic import check_columns, check_rows
from tactic.errors import InputError
from tactic.tables.table import Table

DEVELOPMENT = (development.autoregressive, development.long_delays, development.feedback, development.panel)
SEALED = (sealed.counts, sealed.regimes, sealed.oscillators, sealed.gated)
FAMILIES = {family.__name__: family for family in DEVELOPMENT + SEALED}


@dataclass(frozen=True)
class Series:
    """This simulates one family of the suite. The table does not say that its rows are in order of time."""

    family: str
    d: int = 10
    n: int = 500
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if self.family not in FAMILIES:
            raise InputError(f"data.family must be one of {', '.join(FAMILIES)}, not {self.family!r}")
        check_columns(self.d)
        check_rows(self.n)

    def __call__(self, rng: Rng) -> Instance:
        """Draw a graph with its lags, and the family's mechanisms and rows on it."""
        run = FAMILIES[self.family](self.d, self.n, rng)
        table = replace(Table.unnamed(run.values), subjects=run.subjects)
        return Instance(table, np.asarray(run.lags.any(axis=-1)), lags=run.lags)
