"""Metrics of scores against binary labels. Each is NaN where it has no value.

scikit-learn is imported on first use, since a discovery without a true graph never needs it.
"""

import numpy as np

from tactic.arrays import Bools, Floats, Ints

CALIBRATION_BINS = 10


def auroc(scores: Floats, labels: Bools) -> float:
    """Return the area under the ROC curve. Tied scores count half."""
    from sklearn.metrics import roc_auc_score

    return float(roc_auc_score(labels, scores)) if labels.any() and not labels.all() else np.nan


def auprc(scores: Floats, labels: Bools) -> float:
    """Return the area under the precision-recall curve, as average precision."""
    from sklearn.metrics import average_precision_score

    return float(average_precision_score(labels, scores)) if labels.any() else np.nan


def f1(chosen: Bools, labels: Bools) -> float:
    """Return the harmonic mean of the precision and the recall of the `chosen` cases."""
    total = chosen.sum() + labels.sum()
    return float(2 * (chosen & labels).sum() / total) if total else np.nan


def share(flags: Bools) -> float:
    """Return the share of `flags` that are true."""
    return float(flags.mean()) if flags.size else np.nan


def calibration_error(probabilities: Floats, labels: Bools) -> float:
    """Return the gap between mean probability and frequency, averaged over bins by their size."""
    if not labels.size:
        return np.nan
    gaps = np.bincount(calibration_bin(probabilities), weights=probabilities - labels)
    return float(np.abs(gaps).sum() / labels.size)


def calibration_bin(probabilities: Floats) -> Ints:
    """Return which of the equally wide bins between 0 and 1 each probability falls in."""
    return np.clip((probabilities * CALIBRATION_BINS).astype(int), 0, CALIBRATION_BINS - 1)
