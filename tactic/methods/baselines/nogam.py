"""NoGAM (Montagna et al., 2023): with any additive noise, a leaf's score is a function of its residual."""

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
from tactic.methods.baselines.kernel_ridge import held_out_residuals
from tactic.methods.baselines.pruning import complete_dag, prune
from tactic.methods.baselines.stein import order_by_leaves, stein_derivatives
from tactic.methods.discovery import Discovery


@dataclass(frozen=True)
class NoGAM:
    """`ridge`, `gamma` and `folds` set the cross-validated kernel regressions."""

    stein_ridge: float = 0.001
    ridge: float = 0.01
    gamma: float = 0.01
    folds: int = 5
    alpha: float = 0.05
    splines: int = 10
    max_rows: int = 2000
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_level(self.alpha)
        check_at_least(0, stein_ridge=self.stein_ridge, gamma=self.gamma)
        check_at_least(1e-8, ridge=self.ridge)
        check_at_least(2, folds=self.folds, splines=self.splines, max_rows=self.max_rows)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        refuse_knowledge("NoGAM", knowledge)
        require_more_rows_than_columns("NoGAM", table)
        values, warnings = at_most_rows(self.max_rows, table, rng)
        order = order_by_leaves(values, self._leaf)
        return discovery_of(prune(table.values, complete_dag(order), self.alpha, self.splines), warnings)

    def _leaf(self, values: Floats) -> int:
        gradient, _ = stein_derivatives(values, self.stein_ridge)
        errors = []
        for node in range(values.shape[1]):
            noise = self._residuals(np.delete(values, node, axis=1), values[:, node])
            errors.append(np.mean(self._residuals(noise[:, None], gradient[:, node]) ** 2))
        return int(np.argmin(errors))

    def _residuals(self, inputs: Floats, target: Floats) -> Floats:
        return held_out_residuals(inputs, target, self.gamma, self.ridge, self.folds)
