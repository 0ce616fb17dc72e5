"""PCMCI (Runge et al., 2019), by tigramite. That package is under the GPL, so it is an optional extra."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from tactic.errors import InputError, UnavailableError, check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import check_level
from tactic.methods.baselines.least_squares import significance
from tactic.methods.baselines.series.lagged_table import HANDLES, LaggedTable
from tactic.methods.discovery import Discovery, Method
from tactic.tables.table import Table

NAME = "PCMCI"
UNEVEN = "PCMCI cannot use uneven steps, so it took each row to be one step after the row before it."


@dataclass(frozen=True)
class PCMCI(Method):
    """PCMCI tests each delayed link by a partial correlation, given the likely parents of both its ends."""

    alpha: float = 0.01
    """The level for each lag of each edge."""
    pc_alpha: float = 0.2
    """The level at which the likely parents are chosen."""
    lags: int | None = None
    """None takes three lags, or one on a short series."""
    max_columns: int | None = None
    """A wider table is refused, which saves waiting for a time limit."""
    handles: ClassVar[tuple[str, ...]] = HANDLES
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_level(self.alpha)
        check_level(self.pc_alpha)
        if self.lags is not None:
            check_at_least(1, lags=self.lags)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the delayed edges, each scored by the smallest p-value among its lags."""
        if self.max_columns is not None and table.d > self.max_columns:
            raise InputError(
                f"PCMCI was given {table.d} columns, and method.max_columns is {self.max_columns}"
            )
        series = LaggedTable.of(NAME, replace(table, time=None), knowledge, self.lags)
        # A test is given the parents of the cause, so it reaches twice as far back as the longest lag.
        series.require_rows(NAME, table.d + 2, past=2 * series.lags)
        if table.time is not None:
            steps = np.diff(table.time.of_row)[series.timeline.has_past(1)[1:]]
            if (np.abs(steps - 1) >= 0.5).any():
                series = replace(series, warnings=(*series.warnings, UNEVEN))
        tests = _analysis(series).run_pcmci(tau_min=1, tau_max=series.lags, pc_alpha=self.pc_alpha)
        # A test without spare rows, or of a value that does not vary, has no result.
        p_values = np.nan_to_num(tests["p_matrix"][..., 1:], nan=1).min(axis=-1)
        strengths = np.nan_to_num(tests["val_matrix"][..., 1:])
        return series.discovery(significance(p_values, self.alpha), strengths, first_lag=1)


def _analysis(series: LaggedTable) -> Any:
    """Return tigramite's PCMCI, to which each subject is a data set of its own."""
    try:
        import tigramite.pcmci
        from tigramite.data_processing import DataFrame
        from tigramite.independence_tests.parcorr import ParCorr
    except ImportError as error:
        raise UnavailableError(f"tigramite is not installed ({error}): install tactic-scl[pcmci]") from error
    runs = np.split(series.values, np.unique(series.timeline.starts)[1:])
    if len(runs) == 1:
        return tigramite.pcmci.PCMCI(DataFrame(series.values), ParCorr())
    return tigramite.pcmci.PCMCI(DataFrame(dict(enumerate(runs)), analysis_mode="multiple"), ParCorr())
