"""Local changes to a DAG: add, delete or reverse one edge."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from tactic.arrays import Bools
from tactic.graphs.dag import parents_of
from tactic.graphs.knowledge import Knowledge

Parents: TypeAlias = tuple[int, ...]
ParentSets: TypeAlias = tuple[Parents, ...]
"""A DAG as the sorted parents of each node, which a chain changes far faster than a matrix."""
Move: TypeAlias = tuple[tuple[int, Parents], ...]
"""The nodes whose parents change, each with its new parents."""


def parent_sets(graph: Bools) -> ParentSets:
    return tuple(parents_of(graph, node) for node in range(len(graph)))


def matrix(state: ParentSets) -> Bools:
    graph = np.zeros((len(state), len(state)), dtype=bool)
    for node, parents in enumerate(state):
        graph[parents, node] = True
    return graph


class Proposer:
    """Draws uniformly among the moves that keep a graph acyclic and true to the knowledge."""

    def __init__(self, knowledge: Knowledge, rng: np.random.Generator) -> None:
        self._open_pairs = np.argwhere(knowledge.allowed & ~knowledge.required)
        self._draws = self._draw_pairs(rng)

    def __call__(self, state: Sequence[Parents]) -> Move:
        """Each ordered pair stands for one move. The empty move comes only if knowledge fixes every edge."""
        # This ends: an optional edge can always be deleted, and if there is none, any open pair can be added.
        for source, target in self._draws:
            if source in state[target]:
                return ((target, _without(state[target], source)),)
            others = _without(state[source], target)
            if not _has_ancestor(state, others, target):
                added = (target, tuple(sorted((*state[target], source))))
                return (added, (source, others)) if target in state[source] else (added,)
        return ()

    def _draw_pairs(self, rng: np.random.Generator) -> Iterator[list[int]]:
        while len(self._open_pairs):
            yield from rng.choice(self._open_pairs, 1024).tolist()


def _without(parents: Parents, node: int) -> Parents:
    return tuple(parent for parent in parents if parent != node)


def _has_ancestor(state: Sequence[Parents], nodes: Parents, ancestor: int) -> bool:
    seen, waiting = set(nodes), list(nodes)
    for node in waiting:
        for parent in state[node]:
            if parent == ancestor:
                return True
            if parent not in seen:
                seen.add(parent)
                waiting.append(parent)
    return False
