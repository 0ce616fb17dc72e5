"""Greedy equivalence search (Chickering, 2002), by causal-learn."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.errors import check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import (
    discovery_of,
    refuse_knowledge,
    require_independent_columns,
)
from tactic.methods.baselines.endpoints import from_causal_learn
from tactic.methods.discovery import Discovery, Method
from tactic.tables.table import Table


@dataclass(frozen=True)
class GES(Method):
    """GES maximises a linear Gaussian likelihood, less `penalty` times log n an edge. 0.5 is the BIC."""

    penalty: float = 0.5
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(0, penalty=self.penalty)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the CPDAG in which the search ends."""
        from causallearn.search.ScoreBased.GES import ges

        refuse_knowledge("GES", knowledge)
        require_independent_columns("GES", table)
        return discovery_of(
            from_causal_learn(ges(table.values, parameters={"lambda_value": self.penalty})["G"])
        )
