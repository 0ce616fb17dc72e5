"""VAR-LiNGAM (Hyvärinen, Zhang, Shimizu and Hoyer, 2010), by the lingam package.

The package's class `VARLiNGAM` takes one unbroken series, and so would lag across subjects. This module takes
its steps, with the package's own DirectLiNGAM and adaptive lasso, on the rows that have a past of their own.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.arrays import Floats
from tactic.errors import check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import require_independent_columns
from tactic.methods.baselines.least_squares import LeastSquares
from tactic.methods.baselines.series.lagged_table import HANDLES, LaggedTable
from tactic.methods.discovery import Discovery, Method
from tactic.tables.table import Table

NAME = "VAR-LiNGAM"


@dataclass(frozen=True)
class VarLiNGAM(Method):
    """VAR-LiNGAM orders the residuals of a vector autoregression, which finds edges of lag 0 too."""

    lags: int | None = None
    """None takes three lags, or one on a short series."""
    handles: ClassVar[tuple[str, ...]] = HANDLES
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if self.lags is not None:
            check_at_least(1, lags=self.lags)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the edges that the lasso keeps at any lag, ranked by their largest partial correlation."""
        from lingam import DirectLiNGAM

        series = LaggedTable.of(NAME, table, knowledge, self.lags)
        series.require_rows(NAME, (series.lags + 1) * table.d + 2, past=series.lags)
        present, past = series.present_and_past()
        residuals = present - past @ np.linalg.lstsq(past, present)[0]
        require_independent_columns(NAME, Table(residuals, table.names))
        strengths = _pruned(present, past, DirectLiNGAM().fit(residuals).causal_order_)
        largest = np.abs(strengths).max(axis=-1)
        return series.discovery(np.where(largest > 0, (1 + largest) / 2, 0), strengths, first_lag=0)


def _pruned(present: Floats, past: Floats, order: list[int]) -> Floats:
    """Return the (d, d, lags + 1) partial correlations of the causes that the adaptive lasso keeps."""
    from lingam.utils import predict_adaptive_lasso

    columns, d = np.hstack([present, past]), present.shape[1]
    strengths = np.zeros((columns.shape[1], d))
    for place, effect in enumerate(order):
        candidates = np.array([*order[:place], *range(d, columns.shape[1])])
        kept = candidates[predict_adaptive_lasso(columns, candidates, effect) != 0]
        if kept.size:
            fit = LeastSquares(columns[:, kept], columns[:, [effect]])
            strengths[kept, effect] = fit.partial_correlations()[:, 0]
    return strengths.reshape(-1, d, d).transpose(1, 2, 0)
