"""The test of Granger (1969), in a linear vector autoregression."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.errors import check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import check_level
from tactic.methods.baselines.least_squares import LeastSquares, significance
from tactic.methods.baselines.series.lagged_table import HANDLES, LaggedTable
from tactic.methods.discovery import Discovery, Method
from tactic.tables.table import Table

NAME = "The Granger test"


@dataclass(frozen=True)
class Granger(Method):
    """This regresses each column on the past of all, and keeps a cause whose lags pass one F test."""

    alpha: float = 0.05
    lags: int | None = None
    """None takes three lags, or one on a short series."""
    handles: ClassVar[tuple[str, ...]] = HANDLES
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_level(self.alpha)
        if self.lags is not None:
            check_at_least(1, lags=self.lags)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the delayed edges, scored by their p-values."""
        series, d = LaggedTable.of(NAME, table, knowledge, self.lags), table.d
        series.require_rows(NAME, series.lags * d + 2, past=series.lags)
        present, past = series.present_and_past()
        fit = LeastSquares(past, present)
        p_values = np.stack([fit.p_values(cause + d * np.arange(series.lags)) for cause in range(d)])
        strengths = fit.partial_correlations().reshape(series.lags, d, d).transpose(1, 2, 0)
        return series.discovery(significance(p_values, self.alpha), strengths, first_lag=1)
