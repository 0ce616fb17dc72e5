"""What an analyst who knows the order of the columns would do without a method of causal discovery."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.errors import InputError
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import check_level
from tactic.methods.baselines.least_squares import LeastSquares, significance
from tactic.methods.discovery import Discovery, Method
from tactic.tables.names import listed, quoted
from tactic.tables.table import Table


@dataclass(frozen=True)
class TierRegression(Method):
    """This regresses each column on those of earlier tiers, and keeps the weights significant at `alpha`."""

    alpha: float = 0.01
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_level(self.alpha)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the significant edges and the required ones. A forbidden cause is no predictor."""
        tiers = knowledge.tiers
        if tiers is None:
            raise InputError("Regression on earlier tiers needs knowledge that puts the columns in tiers")
        if outside := [quoted(table.names[column]) for column in np.flatnonzero(np.isnan(tiers))]:
            raise InputError(f"Regression on earlier tiers needs a tier for {listed(outside)}")
        candidates = (tiers[:, None] < tiers[None, :]) & knowledge.allowed | knowledge.required
        if table.n < (needed := candidates.sum(axis=0).max() + 2):
            raise InputError(f"Regression on earlier tiers needs at least {needed} rows, and has {table.n}")
        p_values = np.ones(candidates.shape)
        for column in np.flatnonzero(candidates.any(axis=0)):
            causes = np.flatnonzero(candidates[:, column])
            fit = LeastSquares(table.values[:, causes], table.values[:, [column]])
            for place, cause in enumerate(causes):
                [p_values[cause, column]] = fit.p_values(np.array([place]))
        scores = knowledge.impose(significance(p_values, self.alpha))
        return Discovery(scores, scores > 0.5)
