"""Directed acyclic graphs as boolean (d, d) matrices: `graph[i, j]` means i -> j."""

import numpy as np

from tactic.arrays import Bools, Floats, Ints

SETTLED_FIRST = 0.5


def reachability(graph: Bools) -> Bools:
    """`result[i, j]` says whether a directed path of at least one edge leads from i to j."""
    reach = graph.astype(bool)
    for via in range(len(reach)):
        reach[reach[:, via]] |= reach[via]
    return reach


def is_dag(graph: Bools) -> bool:
    return not reachability(graph).diagonal().any()


def topological_order(graph: Bools) -> Ints:
    """The nodes of a DAG, each after all its parents."""
    return np.argsort(reachability(graph).sum(axis=0), kind="stable")


def parents_of(graph: Bools, node: int) -> tuple[int, ...]:
    return tuple(np.flatnonzero(graph[:, node]).tolist())


def greedy_dag(strength: Floats, candidates: Bools, required: Bools | None = None) -> Bools:
    """Add the `candidates` to the DAG `required`, strongest first, skipping any that closes a cycle."""
    graph = np.zeros_like(candidates, dtype=bool) if required is None else required.copy()
    reach = reachability(graph) | np.eye(len(graph), dtype=bool)
    for source, target in np.argwhere(candidates)[np.argsort(-strength[candidates], kind="stable")]:
        if not reach[target, source]:
            graph[source, target] = True
            reach[reach[:, source]] |= reach[target]
    return graph


def dag_of_links(probabilities: Floats, threshold: float, allowed: Bools, required: Bools) -> Bools:
    """Add to the DAG `required` each pair whose two directions together pass `threshold`.

    Pairs go by their likelier direction's probability, highest first. Each takes that direction, or the other
    if that closes a cycle. Directions are settled on the pairs above `SETTLED_FIRST` before any other, so a
    graph holds every edge of the graph at a higher threshold.
    """
    graph, link = required.copy(), probabilities + probabilities.T
    reach = reachability(graph) | np.eye(len(graph), dtype=bool)
    likelier = (probabilities > probabilities.T) | np.triu(probabilities == probabilities.T, 1)
    pairs = likelier & (link > min(threshold, SETTLED_FIRST)) & ~(required | required.T)
    for first, second in np.argwhere(pairs)[
        np.argsort(-np.where(link > SETTLED_FIRST, 1 + probabilities, link)[pairs], kind="stable")
    ]:
        for source, target in ((first, second), (second, first)):
            if allowed[source, target] and not reach[target, source]:
                graph[source, target] = True
                reach[reach[:, source]] |= reach[target]
                break
    return graph & (required | (link > threshold))
