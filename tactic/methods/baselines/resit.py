"""Regression with subsequent independence test (Peters et al., 2014), by the lingam package."""

from dataclasses import dataclass
from typing import ClassVar, Self
from unittest.mock import patch

import numpy as np

from tactic.arrays import Floats
from tactic.errors import check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import (
    at_most_rows,
    check_level,
    discovery_of,
    refuse_knowledge,
    require_more_rows_than_columns,
)
from tactic.methods.baselines.hsic import hsic_test
from tactic.methods.baselines.splines import affordable_splines, spline_basis
from tactic.methods.discovery import Discovery
from tactic.tables.table import Table


@dataclass(frozen=True)
class RESIT:
    """Additive regressions, and HSIC tests at level `alpha`."""

    alpha: float = 0.01
    splines: int = 10
    max_rows: int = 1000
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_level(self.alpha)
        check_at_least(2, splines=self.splines)
        check_at_least(10, max_rows=self.max_rows)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        import lingam

        refuse_knowledge("RESIT", knowledge)
        require_more_rows_than_columns("RESIT", table)
        values, warnings = at_most_rows(self.max_rows, table, rng)
        # lingam offers no way to pass the test in, and spends nine tenths of its time in its own.
        with patch("lingam.resit.hsic_test_gamma", hsic_test):
            model = lingam.RESIT(_Smoother(self.splines), alpha=self.alpha).fit(values)
        child_by_parent = model.adjacency_matrix_
        return discovery_of(child_by_parent.T != 0, warnings)


class _Smoother:
    """An additive regressor for RESIT, which only ever predicts the rows that it has just fitted."""

    def __init__(self, splines: int) -> None:
        self.splines = splines
        self.bases: dict[bytes, Floats] = {}

    def fit(self, inputs: Floats, target: Floats) -> Self:
        width = affordable_splines(self.splines, *inputs.shape) - 1
        design = np.hstack([self._basis(column)[:, :width] for column in inputs.T])
        gram = design.T @ design + 1e-10 * np.eye(design.shape[1])
        self.fitted = target.mean() + design @ np.linalg.solve(gram, design.T @ (target - target.mean()))
        return self

    def predict(self, inputs: Floats) -> Floats:
        return self.fitted

    def _basis(self, column: Floats) -> Floats:
        key = column.tobytes()
        if key not in self.bases:
            self.bases[key] = spline_basis(column, self.splines)
        return self.bases[key]
