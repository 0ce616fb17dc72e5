"""Equivalence classes of DAGs. An undirected edge is stored as an edge in both directions."""

import numpy as np

from tactic.arrays import Bools


def skeleton(graph: Bools) -> Bools:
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
