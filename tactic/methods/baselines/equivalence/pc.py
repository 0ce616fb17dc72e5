"""The PC algorithm (Spirtes and Glymour, 1991), by causal-learn."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from tactic.arrays import Bools
from tactic.errors import InputError, check_at_least
from tactic.graphs.dag import greedy_dag
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import (
    as_levels,
    check_level,
    discovery_of,
    require_independent_columns,
    seeded_globals,
)
from tactic.methods.baselines.endpoints import from_causal_learn
from tactic.methods.discovery import Discovery, Method
from tactic.tables.table import Table


@dataclass(frozen=True)
class PC(Method):
    """PC searches for the skeleton in an order-independent way, with Fisher's z test at level `alpha`."""

    alpha: float = 0.05
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_level(self.alpha)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the CPDAG that the tests and the knowledge give."""
        require_independent_columns("PC", table)
        return self._search(table.values, knowledge, indep_test="fisherz")

    def _search(self, values: np.ndarray, knowledge: Knowledge, **options: Any) -> Discovery:
        from causallearn.search.ConstraintBased.PC import pc

        names = [str(column) for column in range(values.shape[1])]
        rules = None if knowledge.is_empty else _rules(knowledge, names)
        found = pc(
            values, self.alpha, background_knowledge=rules, show_progress=False, node_names=names, **options
        )
        graph = from_causal_learn(found.G)
        return discovery_of(graph if knowledge.is_empty else _obeying(graph, knowledge))


@dataclass(frozen=True)
class ChiSquarePC(PC):
    """This PC uses the chi-square test. Continuous columns are cut into `bins` equally common levels."""

    bins: int = 3
    handles: ClassVar[tuple[str, ...]] = ("categories",)
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        check_at_least(2, bins=self.bins)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the CPDAG that the tests and the knowledge give."""
        return self._search(as_levels(table, self.bins), knowledge, indep_test="chisq")


@dataclass(frozen=True)
class MissingValuePC(PC):
    """This PC runs each Fisher's z test on the rows that have its columns."""

    correction: bool = False
    """Test again the edges that gaps may have caused (Tu et al., 2019)."""
    handles: ClassVar[tuple[str, ...]] = ("missing",)
    revision: ClassVar[int] = 1

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the CPDAG that the tests and the knowledge give."""
        try:
            with seeded_globals(rng), np.errstate(invalid="raise", divide="raise"):
                return self._search(table.values, knowledge, indep_test="mv_fisherz", mvpc=self.correction)
        except (AssertionError, FloatingPointError, ValueError) as error:
            raise InputError(
                "PC met columns that too few rows have together, or that determine each other in those rows"
            ) from error


def _rules(knowledge: Knowledge, names: list[str]) -> Any:
    """Translate the knowledge about directions. A pair that is forbidden both ways is left to the tests.

    causal-learn would remove such a pair without finding what separates it, and then take each common
    neighbour for a collider.
    """
    from causallearn.graph.GraphNode import GraphNode
    from causallearn.utils.PCUtils.BackgroundKnowledge import BackgroundKnowledge

    nodes, rules = [GraphNode(name) for name in names], BackgroundKnowledge()
    allowed = knowledge.allowed
    for source, target in np.argwhere(~allowed & allowed.T):
        rules.add_forbidden_by_node(nodes[source], nodes[target])
    for source, target in np.argwhere(knowledge.required):
        rules.add_required_by_node(nodes[source], nodes[target])
    return rules


def _obeying(graph: Bools, knowledge: Knowledge) -> Bools:
    """Drop the forbidden pairs that no test separated, and restore the required edges that one did."""
    graph = graph & knowledge.allowed
    undirected = graph & graph.T
    return greedy_dag(graph.astype(float), graph & ~undirected, knowledge.required) | undirected
