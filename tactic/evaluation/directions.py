"""How well scores tell which way a link runs."""

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.evaluation.classification import share

LEAST_SHARE = 0.001
"""This caps the cost of one wrong direction at about ten bits."""


def known_directions(truth: Bools, known: Bools) -> Bools:
    """Mark the right way of each pair whose direction is known.

    It is known where the true edge runs one way, or where only one way is known to be absent.
    """
    absent = known & ~truth
    return (truth & ~truth.T) | (absent.T & ~absent)


def direction_metrics(scores: Floats, truth: Bools, known: Bools) -> dict[str, float]:
    """Evaluate the (d, d) `scores` on the pairs whose direction is known."""
    right_way = known_directions(truth, known)
    right, wrong = scores[right_way], scores.T[right_way]
    linked = right + wrong > 0.5
    shares = right[linked] / (right + wrong)[linked]
    return {
        "direction_accuracy": share(shares > 0.5),
        "direction_bits": float(-np.log2(np.maximum(shares, LEAST_SHARE)).mean()) if shares.size else np.nan,
        "forced_direction_accuracy": (share(right > wrong) + share(right >= wrong)) / 2,
    }
