"""Cross-validated kernel ridge regression, as scikit-learn's but several times faster."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import lapack
from scipy.spatial.distance import pdist, squareform

from tactic.arrays import Floats, Ints

MAX_FEATURES = 64
TOLERANCE = 1e-12
EXPONENT_LIMIT = 100.0
"""Kernel entries below exp(-100) change nothing, but their products underflow, which is slow."""


def held_out_residuals(inputs: Floats, target: Floats, gamma: float, ridge: float, folds: int) -> Floats:
    """Return `target` less its prediction from the other consecutive folds.

    The kernel is exp(-gamma * distance^2).
    """
    held_out = np.array_split(np.arange(len(target)), min(folds, len(target)))
    features = _features(inputs[:, 0], gamma) if inputs.shape[1] == 1 else None
    if features is not None:
        return _by_features(features, target, ridge, held_out)
    kernel = squareform(np.exp(-np.minimum(gamma * pdist(inputs, "sqeuclidean"), EXPONENT_LIMIT)))
    np.fill_diagonal(kernel, 1 + ridge)
    # With P the inverse of this matrix, a fold's residuals solve P[fold, fold] r = (P target)[fold].
    factor, _ = lapack.dpotrf(kernel.T, lower=True, overwrite_a=True)
    root, _ = lapack.dtrtri(factor, lower=True, overwrite_c=True)
    weights = root.T @ (root @ target)
    blocks = [root[fold[0] :, fold[0] : fold[-1] + 1] for fold in held_out]
    return np.concatenate(
        [np.linalg.solve(b.T @ b, weights[f]) for b, f in zip(blocks, held_out, strict=True)]
    )


def _features(x: Floats, gamma: float) -> Floats | None:
    """Write the kernel of one variable as a few features, by pivoted Cholesky, or None if it needs many."""
    features, unexplained = np.zeros((MAX_FEATURES, len(x))), np.ones(len(x))
    for rank in range(MAX_FEATURES):
        pivot = unexplained.argmax()
        if unexplained[pivot] < TOLERANCE:
            return features[:rank].T
        column = np.exp(-np.minimum(gamma * (x - x[pivot]) ** 2, EXPONENT_LIMIT))
        features[rank] = (column - features[:rank, pivot] @ features[:rank]) / np.sqrt(unexplained[pivot])
        unexplained -= features[rank] ** 2
    return None


def _by_features(features: Floats, target: Floats, ridge: float, held_out: Sequence[Ints]) -> Floats:
    gram, moment = features.T @ features + ridge * np.eye(features.shape[1]), features.T @ target
    parts = [(features[fold], target[fold]) for fold in held_out]
    return np.concatenate([y - x @ np.linalg.solve(gram - x.T @ x, moment - x.T @ y) for x, y in parts])
