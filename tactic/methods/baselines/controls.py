"""Methods that discover nothing, to show what a metric gives for free."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.errors import check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.graphs.random import ErdosRenyi
from tactic.methods.baselines.contract import discovery_of, refuse_knowledge
from tactic.methods.discovery import Discovery, Method
from tactic.tables.ranks import ranks
from tactic.tables.table import Table, standardise


@dataclass(frozen=True)
class Spearman(Method):
    """This scores both directions by the size of the rank correlation, and keeps those above `threshold`.

    An unordered column's levels are given the values that correlate best with the other column.
    """

    threshold: float = 0.5
    handles: ClassVar[tuple[str, ...]] = ("categories", "wide")
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(0, threshold=self.threshold)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the symmetric scores, and the pairs above the threshold."""
        refuse_knowledge("Spearman correlation", knowledge)
        ranked = standardise(ranks(table.values))
        above = np.triu(np.minimum(_correlation_sizes(ranked, np.flatnonzero(table.unordered)), 1.0), 1)
        scores = above + above.T
        return Discovery(scores, scores > self.threshold, self.threshold)


def _correlation_sizes(z: Floats, unordered: Ints) -> Floats:
    """Return the sizes of the correlations in `z`. With an unordered column, it is the largest canonical."""
    from scipy.linalg import orth

    sizes = np.abs(z.T @ z) / len(z)
    bases = [column[:, None] / np.sqrt(len(z)) for column in z.T]
    for column in unordered:
        indicators = (z[:, [column]] == np.unique(z[:, column])).astype(float)
        bases[column] = orth(standardise(indicators), rcond=1e-8)
    for column in unordered:
        sizes[column] = sizes[:, column] = [np.linalg.norm(bases[column].T @ basis, 2) for basis in bases]
    return sizes


@dataclass(frozen=True)
class EmptyGraph(Method):
    """This control answers that there are no edges."""

    handles: ClassVar[tuple[str, ...]] = ("categories", "missing", "environments", "wide")
    revision: ClassVar[int] = 1

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the graph without edges."""
        refuse_knowledge("The empty graph", knowledge)
        return discovery_of(np.zeros((table.d, table.d), dtype=bool))


@dataclass(frozen=True)
class RandomGraph(Method):
    """This control answers with an Erdős-Rényi DAG, whatever the data."""

    edges_per_node: float = 2.0
    handles: ClassVar[tuple[str, ...]] = EmptyGraph.handles
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_at_least(0, edges_per_node=self.edges_per_node)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Draw a DAG on the table's columns."""
        refuse_knowledge("The random graph", knowledge)
        return discovery_of(ErdosRenyi(self.edges_per_node)(table.d, rng))
