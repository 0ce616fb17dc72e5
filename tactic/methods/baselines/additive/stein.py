"""Stein's estimators of the derivatives of a log-density."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import pdist, squareform

from tactic.arrays import Floats


def stein_derivatives(values: Floats, ridge: float) -> tuple[Floats, Floats]:
    """The gradient of the log-density and the diagonal of its Hessian at each row, both (n, d)."""
    x = values - values.mean(axis=0)
    distances = pdist(x)
    # Rows of discrete data may coincide so often that the median of all distances is 0.
    width = np.median(distances[distances > 0]) if distances.any() else 1.0
    kernel = np.exp(-0.5 * squareform(distances / width) ** 2) / width
    total, first, second = kernel.sum(axis=1, keepdims=True), kernel @ x, kernel @ x**2
    slope = (first - total * x) / width**2
    curvature = (total * x**2 - 2 * x * first + second) / width**4 - total / width**2
    # In tiny units the kernel dwarfs the ridge, which must still outweigh rounding.
    kernel[np.diag_indices_from(kernel)] += max(ridge, 1e-10 / width)
    factor = cho_factor(kernel, overwrite_a=True, check_finite=False)
    gradient = cho_solve(factor, slope)
    return gradient, cho_solve(factor, curvature) - gradient**2
