"""The HSIC test of independence (Gretton et al., 2008), equal to lingam's but several times faster."""

import numpy as np
from scipy.spatial.distance import pdist
from scipy.special import gammaincc

from tactic.arrays import Floats

WIDTH_ROWS = 100
"""As in lingam, a kernel's width is the median distance among this many of the first rows."""


def hsic_test(first: Floats, second: Floats) -> tuple[float, float]:
    """Return the statistic, and its p-value by a gamma approximation. Each input is (n,) or (n, columns)."""
    n = len(first)
    (product, first_mean), (other, second_mean) = _centred_kernel(first), _centred_kernel(second)
    product *= other
    statistic = product.sum() / n
    spread = (np.vdot(product, product) - product.diagonal() @ product.diagonal()) / (36 * n * (n - 1))
    variance = 72 * (n - 4) * (n - 5) / (n * (n - 1) * (n - 2) * (n - 3)) * spread
    mean = (1 - first_mean) * (1 - second_mean) / n
    if not (variance > 0 and mean > 0):
        return 0.0, 1.0  # A constant is independent of everything.
    return float(statistic), float(gammaincc(mean**2 / variance, max(statistic, 0) * mean / (variance * n)))


def _centred_kernel(values: Floats) -> tuple[Floats, float]:
    """Return a doubly centred Gaussian kernel matrix, and its mean off the diagonal before centring."""
    n = len(values)
    x = values.reshape(n, -1) - values.mean(axis=0)
    distances = pdist(x[:WIDTH_ROWS], "sqeuclidean")
    x /= np.sqrt(np.median(distances[distances > 0])) if distances.any() else 1.0
    # One product gives every -|a - b|^2, and the rest is done in place: memory traffic is the whole cost.
    squares, ones = (x**2).sum(axis=1), np.ones(n)
    kernel = np.column_stack([2 * x, -squares, -ones]) @ np.column_stack([x, ones, squares]).T
    np.exp(kernel, out=kernel)
    means = kernel.mean(axis=1)
    shift = means - means.mean() / 2
    kernel -= shift
    kernel -= shift[:, None]
    return kernel, float((means.sum() - 1) / (n - 1))
