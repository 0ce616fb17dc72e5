"""Equivalence classes of DAGs. An undirected edge is stored as an edge in both directions."""

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.graphs.dag import greedy_dag, is_dag
from tactic.graphs.knowledge import Knowledge


def skeleton(graph: Bools) -> Bools:
    """Return the graph's edges without their directions, each stored both ways."""
    return graph | graph.T


def cpdag(dag: Bools) -> Bools:
    """Keep the direction of those edges on which all Markov-equivalent DAGs agree."""
    adjacent = skeleton(dag)
    apart = ~adjacent & ~np.eye(len(dag), dtype=bool)
    directed = dag & _joined(apart, dag)
    while True:
        undirected = adjacent & ~skeleton(directed)
        forced = undirected & dag & _meek(directed, undirected, apart)
        if not forced.any():
            return directed | undirected
        directed = directed | forced


def likeliest_cpdag(adjacency: Floats, colliders: Floats, threshold: float, knowledge: Knowledge) -> Bools:
    """Direct the skeleton above `threshold` by knowledge, then v-structures, then Meek's rules.

    `colliders[i, j, k]` is the probability of i -> k <- j; with no k, there are none. Stronger v-structures
    come first, and whatever would turn an earlier arrow or close a cycle is left out.
    """
    allowed, adjacent = knowledge.allowed, adjacency > threshold
    one_way = adjacent & allowed & ~allowed.T
    directed = greedy_dag(adjacency, one_way, knowledge.required)
    # A pair that only the knowledge parts says nothing about the directions around it.
    apart = ~(adjacent | skeleton(directed) | np.eye(len(adjacent), dtype=bool))
    adjacent = skeleton(directed) | (adjacent & allowed & allowed.T)

    def direct(sources: list[int], target: int) -> bool:
        trial = directed.copy()
        trial[sources, target] = True
        if acyclic := is_dag(trial):
            directed[:] = trial
        return acyclic

    likely = np.triu(apart)[..., None] & (colliders > threshold)
    for i, j, k in np.argwhere(likely)[np.argsort(-colliders[likely], kind="stable")]:
        if adjacent[i, k] and adjacent[j, k]:
            direct([i, j], k)
    while True:
        undirected = adjacent & ~skeleton(directed)
        # One arrow at a time: predicted v-structures need not fit any DAG, and then the rules may disagree.
        if not any(direct([i], j) for i, j in np.argwhere(undirected & _meek(directed, undirected, apart))):
            return directed | undirected


def _meek(directed: Bools, undirected: Bools, apart: Bools) -> Bools:
    """The directions i -> j that Meek's first three rules imply."""
    implied = _joined(directed.T, apart) | _joined(directed, directed)
    for i, j in np.argwhere(undirected & ~implied):
        between = undirected[i] & directed[:, j]
        implied[i, j] = apart[np.ix_(between, between)].any()
    return implied


def _joined(first: Bools, second: Bools) -> Bools:
    """`result[i, j]` says whether some k has `first[i, k]` and `second[k, j]`."""
    return first.astype(np.float32) @ second.astype(np.float32) > 0
