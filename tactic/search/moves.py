"""The proposals of the search: local changes to a DAG, such as adding, deleting or reversing an edge."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeAlias

import numpy as np

from tactic.arrays import Bools
from tactic.graphs.dag import parents_of
from tactic.graphs.knowledge import Knowledge

Parents: TypeAlias = tuple[int, ...]
ParentSets: TypeAlias = tuple[Parents, ...]
"""A DAG as the sorted parents of each node, which a chain changes far faster than a matrix."""
Move: TypeAlias = tuple[tuple[int, Parents], ...]
"""The nodes whose parents change, each with its new parents."""
Propose: TypeAlias = Callable[[ParentSets], Move]
"""A function that draws a move from the given graph. An empty move leaves the chain where it is."""


class Proposal(Protocol):
    """A proposal decides which changes to a graph the search tries."""

    def __call__(self, knowledge: Knowledge, rng: np.random.Generator) -> Propose:
        """Return the function that draws one chain's moves, each to a DAG that obeys `knowledge`."""


def parent_sets(graph: Bools) -> ParentSets:
    """Convert a (d, d) adjacency matrix to the parents of each node."""
    return tuple(parents_of(graph, node) for node in range(len(graph)))


def matrix(state: ParentSets) -> Bools:
    """Convert the parents of each node to a (d, d) adjacency matrix."""
    graph = np.zeros((len(state), len(state)), dtype=bool)
    for node, parents in enumerate(state):
        graph[parents, node] = True
    return graph


def moved(state: ParentSets, move: Move) -> ParentSets:
    """Return the graph that `move` leads to."""
    changed = list(state)
    for node, parents in move:
        changed[node] = parents
    return tuple(changed)


class SingleEdge:
    """The paper's proposal draws uniformly among the additions, deletions and reversals that are allowed."""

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


PROPOSALS: dict[str, Proposal] = {"single_edge": SingleEdge}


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
