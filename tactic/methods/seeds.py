"""Seed initialisation (section 4.2, stage 1). Any method can seed the search: its graph is made a DAG."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from tactic.arrays import Bools, Ints
from tactic.graphs.dag import greedy_dag
from tactic.graphs.knowledge import Knowledge
from tactic.methods.checks import checked_call
from tactic.methods.discovery import Discovery, Method
from tactic.tables.table import Table


@dataclass(frozen=True)
class EdgeListFile(Method):
    """This seed method reads the user's own graph from a file of `source,target` rows."""

    path: Path
    revision: ClassVar[int] = 1

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Read the graph, whose nodes must be the table's columns."""
        from tactic.reading.edge_list import read_edge_list

        graph = read_edge_list(self.path, table.names)
        return Discovery(graph.astype(float), graph)


def seed_graph(
    method: Method, table: Table, knowledge: Knowledge, rng: np.random.Generator
) -> tuple[Bools, tuple[str, ...]]:
    """Return a DAG that obeys `knowledge`, whether or not `method` can, and any warnings."""
    found = checked_call(method, table, Knowledge.none(table.d), rng)
    seed = valid_dag(found.graph, knowledge)
    lost = int(np.triu((found.graph | found.graph.T) & ~(seed | seed.T)).sum())
    note = f"The seed graph lost {lost} of its edges, which closed a cycle or went against the knowledge."
    return seed, (*found.warnings, note) if lost else found.warnings


def valid_dag(graph: Bools, knowledge: Knowledge) -> Bools:
    """Direct the edges that go both ways, add the required ones, and drop the forbidden and the cyclic."""
    graph = graph & knowledge.allowed
    rank = _extension_ranks(graph)
    preference = 2.0 * (graph & ~graph.T) + np.less.outer(rank, rank)
    return greedy_dag(preference, graph, knowledge.required)


def _extension_ranks(graph: Bools) -> Ints:
    """A causal order that adds no v-structure to a partly directed graph, if one exists (Dor and Tarsi)."""
    d = len(graph)
    directed, undirected = graph & ~graph.T, graph & graph.T
    apart = ~(graph | graph.T | np.eye(d, dtype=bool))
    rank, left = np.zeros(d, dtype=int), np.ones(d, dtype=bool)

    def objections(node: int) -> tuple[int, int]:
        """To putting `node` last: its children, and the v-structures that this would make."""
        new_colliders = apart[undirected[node] & left] & ~apart[node] & left
        return int((directed[node] & left).sum()), int(new_colliders.sum())

    for place in reversed(range(d)):
        last = min(np.flatnonzero(left).tolist(), key=objections)
        rank[last], left[last] = place, False
    return rank
