"""Weigh small correlations as evidence of an edge, against their being chance."""

import numpy as np

from tactic.arrays import Floats


def correlation_evidence(squares: Floats, rows: Floats, typical: float) -> Floats:
    """Return the log Bayes factor of an edge, from the squared correlations on the last axis.

    Without the edge each correlation has the variance 1 / `rows`. The edge adds `typical` to that.
    """
    spread = rows * typical
    return (rows * squares.sum(axis=-1) * spread / (1 + spread) - squares.shape[-1] * np.log1p(spread)) / 2
