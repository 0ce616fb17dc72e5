"""Count a graph's true, reversed and false edges, which shows where a stage of a method gains or loses."""

import numpy as np

from tactic.arrays import Bools
from tactic.datasets.instance import Instance


def edge_counts(instance: Instance, graph: Bools) -> dict[str, float]:
    """Return the counts by name, or none if the true graph is known only in part.

    A reversed edge is a false edge whose opposite is true, so `false_edges` includes `reversed_edges`.
    """
    between = ~np.eye(len(graph), dtype=bool)
    if instance.known is not None and not instance.known[between].all():
        return {}
    false = graph & ~instance.truth
    return {
        "true_edges": float((graph & instance.truth).sum()),
        "reversed_edges": float((false & instance.truth.T).sum()),
        "false_edges": float(false.sum()),
    }
