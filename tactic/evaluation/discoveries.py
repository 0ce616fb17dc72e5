"""Score all that a method has found: its edges, their lags and the hidden causes."""

import numpy as np

from tactic.arrays import Floats
from tactic.datasets.instance import Instance
from tactic.evaluation.edge_counts import edge_counts
from tactic.evaluation.lags import lag_metrics
from tactic.evaluation.metrics import evaluate_instance
from tactic.graphs.dag import is_dag
from tactic.methods.discovery import Discovery

OF_ACYCLIC_GRAPHS = ("sid", "cpdag_f1", "cpdag_shd")
"""These metrics would take the feedback in a series for an undirected edge."""


def evaluate_discovery(instance: Instance, found: Discovery) -> dict[str, float]:
    """Compute every metric of `found` that the known part of the truth allows.

    A discovery without delays says that each of its edges acts at once, so its lags count as 0.
    """
    graph = np.asarray(found.graph, dtype=bool)
    metrics = evaluate_instance(instance, found.scores, graph, hidden_causes(found))
    metrics |= edge_counts(instance, graph)
    if instance.lags is not None:
        lags = np.zeros(graph.shape, dtype=int) if found.delays is None else found.delays.lags
        metrics |= lag_metrics(instance.lags, graph, lags)
    if found.delays is not None and not is_dag(graph):
        metrics = {name: value for name, value in metrics.items() if name not in OF_ACYCLIC_GRAPHS}
    return metrics


def hidden_causes(found: Discovery) -> Floats | None:
    """Return the (d, d) probability that a pair has any hidden common cause: its own, or a factor."""
    if found.factors is None:
        return found.confounded
    pairs = np.zeros(found.scores.shape) if found.confounded is None else found.confounded
    for driven in found.factors:
        pairs = pairs + (1 - pairs) * np.outer(driven, driven)
    return pairs
