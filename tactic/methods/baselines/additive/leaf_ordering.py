"""What SCORE and NoGAM share: remove one leaf after another, then prune the complete DAG of that order."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from tactic.arrays import Floats
from tactic.errors import check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines import contract
from tactic.methods.baselines.additive.pruning import complete_dag, prune
from tactic.methods.discovery import Discovery
from tactic.progress import track
from tactic.tables.table import Table


@dataclass(frozen=True)
class LeafOrdering(ABC):
    stein_ridge: float = 0.001
    alpha: float = 0.05
    splines: int = 10
    max_rows: int = 2000

    def __post_init__(self) -> None:
        contract.check_level(self.alpha)
        check_at_least(0, stein_ridge=self.stein_ridge)
        check_at_least(2, splines=self.splines, max_rows=self.max_rows)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        contract.refuse_knowledge(type(self).__name__, knowledge)
        contract.require_more_rows_than_columns(type(self).__name__, table)
        values, warnings = contract.at_most_rows(self.max_rows, table, rng)
        remaining = list(range(table.d))
        leaves = [
            remaining.pop(self.find_leaf(values[:, remaining])) for _ in track(remaining[1:], "Ordering")
        ]
        dense = complete_dag(np.array(remaining + leaves[::-1]))
        return contract.discovery_of(prune(table.values, dense, self.alpha, self.splines), warnings)

    @abstractmethod
    def find_leaf(self, values: Floats) -> int:
        """The column of (n, d) `values` that most looks as if it had no children."""
