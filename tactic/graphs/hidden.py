"""What is left of a graph when some of its nodes are not measured."""

import numpy as np

from tactic.arrays import Bools
from tactic.graphs.dag import reachability


def among_measured(graph: Bools, shared: Bools, d: int) -> tuple[Bools, Bools]:
    """Return the edges and the confounded pairs among the first `d` nodes, which are the measured ones.

    `shared` is (causes, nodes), and marks what each cause outside the graph acts on. A path through
    unmeasured nodes counts as an edge.
    """
    into_hidden = graph & (np.arange(len(graph)) >= d)[None]
    through = reachability(into_hidden) | np.eye(len(graph), dtype=bool)
    edges = (through.astype(float) @ graph)[:, :d] > 0
    acts_on = np.concatenate([edges[d:], shared[:, :d] | (shared[:, d:].astype(float) @ edges[d:] > 0)])
    apart = ~np.eye(d, dtype=bool)
    return edges[:d] & apart, (acts_on.T.astype(float) @ acts_on > 0) & apart
