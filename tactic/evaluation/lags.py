"""How often the true edges that a method finds have a true lag."""

import numpy as np

from tactic.arrays import Bools, Ints
from tactic.evaluation.classification import share


def lag_metrics(true_lags: Bools, graph: Bools, lags: Ints) -> dict[str, float]:
    """Compare the (d, d) `lags` of the chosen `graph` with the (d, d, longest + 1) `true_lags`.

    An edge that acts at several lags is right at any of them. The counts let shares be pooled over tables.
    """
    is_true_lag = (true_lags & (lags[..., None] == np.arange(true_lags.shape[-1]))).any(axis=-1)
    right = is_true_lag[graph & true_lags.any(axis=-1)]
    counts = {"timed_edges": float(right.size), "true_lag_edges": float(right.sum())}
    return counts | {"lag_accuracy": share(right)} if right.size else counts
