"""Directed acyclic graphs as boolean (d, d) matrices: `graph[i, j]` means i -> j."""

import numpy as np

from tactic.arrays import Bools, Floats, Ints


def reachability(graph: Bools) -> Bools:
    """`result[i, j]` says whether a directed path of at least one edge leads from i to j."""
    reach = graph.astype(bool)
    for via in range(len(reach)):
        reach |= np.outer(reach[:, via], reach[via])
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
            reach |= np.outer(reach[:, source], reach[target])
    return graph
