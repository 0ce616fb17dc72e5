"""Every metric of one result. docs/metrics.md defines them."""

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.datasets.instance import Instance
from tactic.evaluation.classification import auprc, auroc, calibration_error, f1, share
from tactic.evaluation.directions import direction_metrics
from tactic.graphs.cpdag import cpdag, skeleton
from tactic.graphs.dag import is_dag

CUT, SURE = 0.5, 0.9
"""F1 and accuracy count the scores above `CUT` as edges, and `sure_edges` counts those above `SURE`."""


def evaluate_instance(
    instance: Instance, scores: Floats, graph: Bools | None = None, confounded: Floats | None = None
) -> dict[str, float]:
    """Compute every metric that the known part of the truth allows. A method's stage has only `scores`."""
    truth, known, offdiag = instance.truth, instance.known, ~np.eye(instance.table.d, dtype=bool)
    complete = known is None or bool(known[offdiag].all())
    metrics = {}
    if complete:
        metrics = evaluate_scores(scores, truth) if graph is None else evaluate(scores, graph, truth)
    if known is not None:
        guess, labels = scores[known & offdiag], truth[known & offdiag]
        metrics |= {"auroc_offdiag": auroc(guess, labels), "auprc_offdiag": auprc(guess, labels)}
        metrics |= direction_metrics(scores, truth, known)
        if complete:
            sure = labels[guess > SURE]
            metrics |= {"sure_edges": float(sure.size), "sure_true_edges": float(sure.sum())}
    if confounded is not None and instance.confounded is not None:
        pairs = np.triu(offdiag)
        metrics["confounded_auroc"] = auroc(confounded[pairs], instance.confounded[pairs])
    return _defined(metrics)


def evaluate(scores: Floats, graph: Bools, truth: Bools) -> dict[str, float]:
    """Compare (d, d) `scores` and the chosen `graph` with `truth`. Rates lie in [0, 1].

    A metric that has no value, such as AUROC against a graph without edges, is left out.
    """
    graph, truth = np.asarray(graph, dtype=bool), np.asarray(truth, dtype=bool)
    return evaluate_scores(scores, truth) | _defined(
        _edge_metrics(graph, truth) | _class_metrics(graph, truth)
    )


def evaluate_scores(scores: Floats, truth: Bools) -> dict[str, float]:
    """Compute the metrics that need no chosen graph."""
    scores, truth = np.asarray(scores, dtype=np.float64), np.asarray(truth, dtype=bool)
    offdiag = ~np.eye(len(truth), dtype=bool)
    pairs = np.triu(offdiag)
    metrics = {}
    for suffix, cells in (("", np.ones_like(offdiag)), ("_offdiag", offdiag)):
        guess, labels = scores[cells], truth[cells]
        metrics[f"auroc{suffix}"] = auroc(guess, labels)
        metrics[f"auprc{suffix}"] = auprc(guess, labels)
        metrics[f"f1{suffix}"] = f1(guess > CUT, labels)
        metrics[f"accuracy{suffix}"] = share((guess > CUT) == labels)
    # Probabilities of the two directions add up, whereas an undirected edge has 1 in both.
    if _directions_exclude_each_other(scores):
        adjacency = np.minimum(scores + scores.T, 1.0)
    else:
        adjacency = np.maximum(scores, scores.T)
    metrics["skeleton_auroc"] = auroc(adjacency[pairs], skeleton(truth)[pairs])
    metrics["calibration_error"] = calibration_error(scores[offdiag], truth[offdiag])
    return _defined(metrics)


def _directions_exclude_each_other(scores: Floats) -> bool:
    return bool((scores + scores.T <= 1 + 1e-4).all())


def _edge_metrics(graph: Bools, truth: Bools) -> dict[str, float]:
    return {
        "true_edges": float((graph & truth).sum()),
        "false_edges": float((graph & ~truth).sum()),
        "graph_precision": share(truth[graph]),
        "graph_recall": share(graph[truth]),
        "graph_f1": f1(graph, truth),
        "shd": _differing_pairs(graph, truth),
        "sid": _intervention_distance(graph, truth),
        "skeleton_f1": f1(skeleton(graph), skeleton(truth)),
        "skeleton_shd": _differing_pairs(skeleton(graph), skeleton(truth)),
    }


def _class_metrics(graph: Bools, truth: Bools) -> dict[str, float]:
    if not is_dag(truth):
        return {}
    guess, target = cpdag(graph) if is_dag(graph) else graph, cpdag(truth)
    return {"cpdag_f1": f1(guess, target), "cpdag_shd": _differing_pairs(guess, target)}


def _differing_pairs(graph: Bools, truth: Bools) -> float:
    return float(np.triu(skeleton(graph != truth), 1).sum())


def _intervention_distance(graph: Bools, truth: Bools) -> float:
    """Return gadjid's parent adjustment distance, which is the SID between DAGs and extends it to CPDAGs."""
    directed = graph & ~graph.T
    # gadjid answers a cycle with a Rust panic, so none may reach it.
    if len(truth) < 2 or not (is_dag(truth) and is_dag(directed)):
        return np.nan
    import gadjid

    coded = directed + 2 * np.triu(graph & graph.T, 1)
    _, mistakes = gadjid.parent_aid(
        np.ascontiguousarray(truth, dtype=np.int8),
        np.ascontiguousarray(coded, dtype=np.int8),
        edge_direction="from row to column",
    )
    return float(mistakes)


def _defined(metrics: dict[str, float]) -> dict[str, float]:
    return {name: value for name, value in metrics.items() if not np.isnan(value)}
