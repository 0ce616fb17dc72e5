"""SCORE (Rolland et al., 2022): with additive Gaussian noise, only a leaf has a constant Hessian entry."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.arrays import Floats
from tactic.data.table import Table
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import (
    at_most_rows,
    check_at_least,
    check_level,
    discovery_of,
    refuse_knowledge,
    require_more_rows_than_columns,
)
from tactic.methods.baselines.pruning import complete_dag, prune
from tactic.methods.baselines.stein import order_by_leaves, stein_derivatives
from tactic.methods.discovery import Discovery


@dataclass(frozen=True)
class SCORE:
    stein_ridge: float = 0.001
    alpha: float = 0.05
    splines: int = 10
    max_rows: int = 2000
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_level(self.alpha)
        check_at_least(0, stein_ridge=self.stein_ridge)
        check_at_least(2, splines=self.splines, max_rows=self.max_rows)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        refuse_knowledge("SCORE", knowledge)
        require_more_rows_than_columns("SCORE", table)
        values, warnings = at_most_rows(self.max_rows, table, rng)
        order = order_by_leaves(values, self._leaf)
        return discovery_of(prune(table.values, complete_dag(order), self.alpha, self.splines), warnings)

    def _leaf(self, values: Floats) -> int:
        _, hessian_diagonal = stein_derivatives(values, self.stein_ridge)
        return int(hessian_diagonal.var(axis=0).argmin())
