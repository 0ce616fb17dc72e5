"""Metrics of scores against binary labels; NaN where one has no value.

They equal scikit-learn's, whose import alone takes longer than a fast discovery.
"""

import numpy as np

from tactic.arrays import Bools, Floats, Ints

CALIBRATION_BINS = 10


def auroc(scores: Floats, labels: Bools) -> float:
    positive, negative = _counts_by_score(scores, labels)
    if not (positive.any() and negative.any()):
        return np.nan
    ahead = positive.cumsum() - positive / 2
    return float(negative @ ahead / (positive.sum() * negative.sum()))


def auprc(scores: Floats, labels: Bools) -> float:
    """Average precision."""
    positive, negative = _counts_by_score(scores, labels)
    if not positive.any():
        return np.nan
    precision = positive.cumsum() / (positive + negative).cumsum()
    return float(positive @ precision / positive.sum())


def f1(chosen: Bools, labels: Bools) -> float:
    total = chosen.sum() + labels.sum()
    return float(2 * (chosen & labels).sum() / total) if total else np.nan


def share(flags: Bools) -> float:
    return float(flags.mean()) if flags.size else np.nan


def calibration_error(probabilities: Floats, labels: Bools) -> float:
    """The gap between mean probability and frequency in bins of equal width, weighted by their size."""
    if not labels.size:
        return np.nan
    gaps = np.bincount(calibration_bin(probabilities), weights=probabilities - labels)
    return float(np.abs(gaps).sum() / labels.size)


def calibration_bin(probabilities: Floats) -> Ints:
    return np.clip((probabilities * CALIBRATION_BINS).astype(int), 0, CALIBRATION_BINS - 1)


def _counts_by_score(scores: Floats, labels: Bools) -> tuple[np.ndarray, np.ndarray]:
    """How many positives and negatives have each distinct score, highest first."""
    _, level = np.unique(-scores, return_inverse=True)
    return np.bincount(level, weights=labels), np.bincount(level, weights=~labels)
