"""The chances of a category's levels. Least squares on its contrasts is linear discriminant analysis."""

import numpy as np
from scipy.special import log_softmax

from tactic.arrays import Floats

LEAST_VARIANCE = 1e-3


class LevelModel:
    """This turns fitted contrasts of one unordered column into the chances of its levels.

    `contrasts` is (contrasts, n), and holds standardised functions of each row's level.
    """

    def __init__(self, contrasts: Floats) -> None:
        self.contrasts = contrasts
        _, self.first, self.codes, counts = np.unique(
            contrasts[0], return_index=True, return_inverse=True, return_counts=True
        )
        self._log_shares = np.log(counts / counts.sum())

    def variances(self, fitted: Floats) -> Floats:
        """Return the variance that T sets of (contrasts, n) `fitted` values leave, as (T, contrasts, 1)."""
        return np.square(self.contrasts[None] - fitted).mean(axis=-1, keepdims=True) + LEAST_VARIANCE

    def log_chances(self, fitted: Floats, variances: Floats) -> Floats:
        """Turn (T, contrasts, rows) `fitted` values into (T, levels, rows) log-probabilities."""
        scores = self.contrasts.T[None, self.first]
        offsets = self._log_shares[None, :, None] - np.square(scores) @ (1 / variances - 1) / 2
        logits = scores @ (fitted / variances) + offsets
        return log_softmax(logits.astype(np.float32), axis=1)
