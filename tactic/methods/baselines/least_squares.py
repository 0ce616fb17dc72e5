"""Linear regressions with their tests, for the baselines that keep what is significant."""

import numpy as np
from scipy.special import fdtrc

from tactic.arrays import Floats, Ints
from tactic.tables.table import standardise

ROUNDING = 1e-12
"""A variance of standardised values that is below this is taken for a rounding error."""


class LeastSquares:
    """This regresses each of the (n, k) `targets` on an intercept and the (n, p) `predictors`.

    It needs at least p + 2 rows. Predictors that are collinear share their weight.
    """

    def __init__(self, predictors: Floats, targets: Floats) -> None:
        x, y = standardise(predictors), standardise(targets)
        gram = x.T @ x
        self._inverse = np.linalg.pinv(gram, rtol=ROUNDING, hermitian=True)
        self._weights = self._inverse @ (x.T @ y)
        self._freedom = len(x) - 1 - np.linalg.matrix_rank(gram, rtol=ROUNDING, hermitian=True)
        self._variances = np.maximum(np.square(y - x @ self._weights).sum(axis=0) / self._freedom, ROUNDING)

    def p_values(self, group: Ints) -> Floats:
        """Return, for each target, the p-value of the F test that the `group` of predictors has no weight."""
        weights, covariance = self._weights[group], self._inverse[np.ix_(group, group)]
        explained = (weights * (np.linalg.pinv(covariance, hermitian=True) @ weights)).sum(axis=0)
        return fdtrc(len(group), self._freedom, np.maximum(explained, 0) / len(group) / self._variances)

    def partial_correlations(self) -> Floats:
        """Return the (p, k) correlation of each predictor with each target, given the other predictors."""
        unexplained = np.outer(np.maximum(self._inverse.diagonal(), 0), self._freedom * self._variances)
        size = np.sqrt(np.square(self._weights) + unexplained)
        return self._weights / np.where(size > 0, size, np.inf)


def significance(p_values: Floats, alpha: float) -> Floats:
    """Turn p-values into scores that rank them, and that pass one half where a p-value is below `alpha`."""
    surprise = np.abs(np.log(np.clip(p_values, np.finfo(float).tiny, 1)))
    return surprise / (surprise - np.log(alpha))
