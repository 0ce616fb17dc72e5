"""What is left of a graph when some of its nodes are not measured."""

import numpy as np

from tactic.arrays import Bools
from tactic.graphs.dag import reachability

FEWEST_IN_FACTOR = 4
"""A hidden cause of this many columns is a factor. It is reported once, and not for each of its pairs."""


def among_measured(graph: Bools, shared: Bools, d: int) -> tuple[Bools, Bools]:
    """Return the edges among the first `d` nodes, which are measured, and the (causes, d) hidden causes.

    `shared` is (causes, nodes), and marks what each cause outside the graph acts on. A path through
    unmeasured nodes counts as an edge.
    """
    into_hidden = graph & (np.arange(len(graph)) >= d)[None]
    through = reachability(into_hidden) | np.eye(len(graph), dtype=bool)
    edges = (through.astype(float) @ graph)[:, :d] > 0
    acts_on = np.concatenate([edges[d:], shared[:, :d] | (shared[:, d:].astype(float) @ edges[d:] > 0)])
    return edges[:d] & ~np.eye(d, dtype=bool), acts_on


def pairs_sharing(causes: Bools) -> Bools:
    """Mark, as (d, d), the pairs on which one of the (causes, d) hidden `causes` acts."""
    return (causes.T.astype(float) @ causes > 0) & ~np.eye(causes.shape[1], dtype=bool)
