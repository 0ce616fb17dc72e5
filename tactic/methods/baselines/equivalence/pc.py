"""The PC algorithm (Spirtes and Glymour, 1991), by causal-learn."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from tactic.arrays import Bools
from tactic.graphs.dag import greedy_dag
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import check_level, discovery_of, require_independent_columns
from tactic.methods.baselines.endpoints import from_causal_learn
from tactic.methods.discovery import Discovery
from tactic.tables.table import Table


@dataclass(frozen=True)
class PC:
    """Order-independent skeleton search, with Fisher's z test at level `alpha`."""

    alpha: float = 0.05
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_level(self.alpha)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        from causallearn.search.ConstraintBased.PC import pc

        require_independent_columns("PC", table)
        names = [str(column) for column in range(table.d)]
        rules = None if knowledge.is_empty else _rules(knowledge, names)
        found = pc(
            table.values, self.alpha, background_knowledge=rules, show_progress=False, node_names=names
        )
        graph = from_causal_learn(found.G)
        return discovery_of(graph if knowledge.is_empty else _obeying(graph, knowledge))


def _rules(knowledge: Knowledge, names: list[str]) -> Any:
    from causallearn.graph.GraphNode import GraphNode
    from causallearn.utils.PCUtils.BackgroundKnowledge import BackgroundKnowledge

    nodes, rules = [GraphNode(name) for name in names], BackgroundKnowledge()
    for source, target in np.argwhere(~knowledge.allowed):
        rules.add_forbidden_by_node(nodes[source], nodes[target])
    for source, target in np.argwhere(knowledge.required):
        rules.add_required_by_node(nodes[source], nodes[target])
    return rules


def _obeying(graph: Bools, knowledge: Knowledge) -> Bools:
    """causal-learn orients edges by the rules, but still drops a required edge that fails its test."""
    graph = graph & knowledge.allowed
    undirected = graph & graph.T
    return greedy_dag(graph.astype(float), graph & ~undirected, knowledge.required) | undirected
