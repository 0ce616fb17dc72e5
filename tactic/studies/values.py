"""The values that a definition can show besides the figures that a record holds."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean

import numpy as np

from tactic.arrays import Floats
from tactic.evaluation.classification import calibration_error
from tactic.graphs.dag import parents_of
from tactic.harness.job import Job
from tactic.harness.parts import build
from tactic.harness.record import Record, graph_of

CONFIDENT = 0.7


def score_at_one(record: Record) -> float:
    """Return the search's score with a price of 1 an edge, whatever price the search paid."""
    figures = record.figures()
    return figures["diagnostic.ad"] - figures["diagnostic.sparsity"]


def own_seconds(record: Record) -> float:
    """Return the job's time less what jobs share, which is JAX's compiling and TACTIC's seed graph."""
    shared = ["compile", "seed"] if "seed_method" in record.settings["method"] else ["compile"]
    return record.seconds["total"] - sum(record.seconds.get(stage, 0) for stage in shared)


def confident_recall(record: Record) -> float:
    """Return the share of the true edges whose score is above 0.7."""
    return float(np.mean(_scores(record)[graph_of(record.truth)] > CONFIDENT))


def true_direction_score(record: Record) -> float:
    """Return the mean score of the true edges."""
    return float(_scores(record)[graph_of(record.truth)].mean())


def reverse_direction_score(record: Record) -> float:
    """Return the mean score of the true edges' reversals."""
    return float(_scores(record)[graph_of(record.truth).T].mean())


def true_graph_ad(job: Job) -> float:
    """Return the AD that the job's search would give the true graph. No record holds it."""
    instance = job.instance()
    fitter, ad = (build(job.method[part], part) for part in ("fitter", "ad"))
    alignment = ad(fitter(instance.table.values))
    return fmean(alignment(node, parents_of(instance.truth, node)) for node in range(instance.table.d))


def pooled_calibration_error(records: Sequence[Record]) -> float:
    """Return the calibration error of all the records' ordered pairs together."""
    scores, labels = [], []
    for record in records:
        pairs = ~np.eye(len(record.truth), dtype=bool)
        scores.append(_scores(record)[pairs])
        labels.append(graph_of(record.truth)[pairs])
    return calibration_error(np.concatenate(scores), np.concatenate(labels))


def weighted_direction_accuracy(records: Sequence[Record]) -> float:
    """Return the share of cause-effect pairs whose direction is right, by their published weights."""
    right = [record.metrics["forced_direction_accuracy"] for record in records]
    return fmean(right, [record.instance["weight"] for record in records])


def pooled_lag_accuracy(records: Sequence[Record]) -> float | None:
    """Return the share with a true lag among all the true edges that the records' methods found, if any."""
    found = sum(record.metrics["timed_edges"] for record in records)
    return sum(record.metrics["true_lag_edges"] for record in records) / found if found else None


def effect_rmse(records: Sequence[Record], metric: str = "effect_squared_error") -> float:
    """Return the RMSE of all the records' effects, in hundredths of the outcome's standard deviation."""
    return 100 * fmean(record.metrics[metric] for record in records) ** 0.5


def _scores(record: Record) -> Floats:
    return np.array(record.scores, dtype=np.float64)


OF_RECORD: dict[str, Callable[[Record], float]] = {
    "score_at_one": score_at_one,
    "own_seconds": own_seconds,
    "confident_recall": confident_recall,
    "true_direction_score": true_direction_score,
    "reverse_direction_score": reverse_direction_score,
}
OF_JOB: dict[str, Callable[[Job], float]] = {"true_graph_ad": true_graph_ad}
OF_CELL: dict[str, Callable[[Sequence[Record]], float | None]] = {
    "pooled_calibration_error": pooled_calibration_error,
    "weighted_direction_accuracy": weighted_direction_accuracy,
    "pooled_lag_accuracy": pooled_lag_accuracy,
    "effect_rmse": effect_rmse,
    "graph_effect_rmse": partial(effect_rmse, metric="graph_effect_squared_error"),
}
"""Each of these is one number for all the instances of a cell, so it has no deviation or interval."""
