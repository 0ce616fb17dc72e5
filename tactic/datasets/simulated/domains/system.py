"""What each of these simulators returns, and the parts that several use."""

from typing import NamedTuple

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.graphs.random import shuffled


class System(NamedTuple):
    """A system is a simulated graph with its values, before any node is left unmeasured."""

    graph: Bools
    values: Floats
    """The (n, nodes) values."""
    unordered: Bools | None = None
    """(nodes,): the columns that hold codes of categories."""
    shared: Bools | None = None
    """(causes, nodes): the nodes on which each cause outside the graph acts."""


def causes_and_outcomes(nodes: int, rng: np.random.Generator) -> Bools:
    """Draw a DAG with many roots, some of which act on nothing, and few edges between their outcomes."""
    roots = int(np.clip(rng.binomial(nodes, rng.uniform(0.25, 0.75)), 1, nodes - 1))
    reach = rng.lognormal(0, 0.8, roots) * (rng.random(roots) < rng.choice([0.7, 1])) + 1e-9
    chance = np.triu(np.full((nodes, nodes), rng.choice([0, 1, 2.5]) / (nodes - roots + 1)), 1)
    chance[:roots] = 0
    chance[:roots, roots:] = (rng.uniform(1.2, 4) * reach / reach.sum())[:, None]
    return shuffled(rng.random((nodes, nodes)) < np.minimum(chance, 0.92), rng)
