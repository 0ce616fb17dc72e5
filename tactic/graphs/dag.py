"""Directed acyclic graphs as boolean (d, d) matrices: `graph[i, j]` means i -> j."""

import numpy as np

from tactic.arrays import Bools, Floats, Ints

SETTLED_FIRST = 0.5
"""Links above this probability get their directions before any weaker one does."""


def reachability(graph: Bools) -> Bools:
    """Return the matrix whose cell (i, j) says whether a directed path of one or more edges leads from i to
    j.
    """
    reach = graph.astype(bool)
    for via in range(len(reach)):
        reach[reach[:, via]] |= reach[via]
    return reach


def is_dag(graph: Bools) -> bool:
    """Return whether `graph` has no directed cycle."""
    return not reachability(graph).diagonal().any()


def topological_order(graph: Bools) -> Ints:
    """List the nodes of a DAG, each after all its parents."""
    return np.argsort(reachability(graph).sum(axis=0), kind="stable")


def parents_of(graph: Bools, node: int) -> tuple[int, ...]:
    """List the parents of `node`, in rising order."""
    return tuple(np.flatnonzero(graph[:, node]).tolist())


def greedy_dag(strength: Floats, candidates: Bools, required: Bools | None = None) -> Bools:
    """Add the `candidates` to the DAG `required`, strongest first, skipping any that closes a cycle."""
    graph = np.zeros_like(candidates, dtype=bool) if required is None else required.copy()
    reach = reachability(graph) | np.eye(len(graph), dtype=bool)
    for source, target in _strongest_first(candidates, strength[candidates]):
        _add_unless_cyclic(graph, reach, source, target)
    return graph


def link_probabilities(probabilities: Floats) -> Floats:
    """Return the symmetric (d, d) probability of an edge in either direction."""
    return np.minimum(np.add(probabilities, probabilities.T, dtype=np.float64), 1.0)


def dag_of_links(probabilities: Floats, threshold: float, allowed: Bools, required: Bools) -> Bools:
    """Add to the DAG `required` each pair whose two directions together pass `threshold`.

    Each pair takes its likelier direction, or the other if that closes a cycle. Pairs above `SETTLED_FIRST`
    go first whatever the threshold, so a graph holds every edge of the graph at a higher one. Among them,
    those with only one allowed direction lead, since they cannot give way; then those whose direction is
    likelier by more. The weaker pairs follow, most probable first.
    """
    graph, link = required.copy(), link_probabilities(probabilities)
    reach = reachability(graph) | np.eye(len(graph), dtype=bool)
    pairs = np.triu(link > min(threshold, SETTLED_FIRST), 1) & ~(required | required.T)
    margin = np.abs(probabilities[pairs] - probabilities.T[pairs])
    one_way = allowed[pairs] != allowed.T[pairs]
    priority = np.where(link[pairs] > SETTLED_FIRST, 1 + margin + 2 * one_way, link[pairs])
    for first, second in _strongest_first(pairs, priority):
        if probabilities[second, first] > probabilities[first, second]:
            first, second = second, first
        for source, target in ((first, second), (second, first)):
            if allowed[source, target] and _add_unless_cyclic(graph, reach, source, target):
                break
    return graph & (required | (link > threshold))


def _strongest_first(pairs: Bools, strength: Floats) -> list[list[int]]:
    return np.argwhere(pairs)[np.argsort(-strength, kind="stable")].tolist()


def _add_unless_cyclic(graph: Bools, reach: Bools, source: int, target: int) -> bool:
    """Add an edge to `graph` and to its reflexive closure `reach`, and say whether that was possible."""
    if reach[target, source]:
        return False
    graph[source, target] = True
    if not reach[source, target]:
        reach[reach[:, source] & ~reach[:, target]] |= reach[target]
    return True
