"""Methods that discover nothing, to show what a metric gives for free."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.errors import check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.graphs.random import ErdosRenyi
from tactic.methods.baselines.contract import discovery_of, refuse_knowledge
from tactic.methods.discovery import Discovery
from tactic.tables.table import Table, standardise


@dataclass(frozen=True)
class Spearman:
    """The size of the rank correlation, in both directions. Edges are those above `threshold`."""

    threshold: float = 0.5
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(0, threshold=self.threshold)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        from scipy.stats import rankdata

        refuse_knowledge("Spearman correlation", knowledge)
        ranks = standardise(rankdata(table.values, axis=0))
        above = np.triu(np.minimum(np.abs(ranks.T @ ranks) / table.n, 1.0), 1)
        scores = above + above.T
        return Discovery(scores, scores > self.threshold, self.threshold)


@dataclass(frozen=True)
class EmptyGraph:
    revision: ClassVar[int] = 1

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        refuse_knowledge("The empty graph", knowledge)
        return discovery_of(np.zeros((table.d, table.d), dtype=bool))


@dataclass(frozen=True)
class RandomGraph:
    edges_per_node: float = 2.0
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(0, edges_per_node=self.edges_per_node)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        refuse_knowledge("The random graph", knowledge)
        return discovery_of(ErdosRenyi(self.edges_per_node)(table.d, rng))
