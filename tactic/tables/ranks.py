"""Rank transforms of columns. Tied values share their mean rank."""

import numpy as np
from scipy.special import ndtri

from tactic.arrays import Floats
from tactic.tables.table import standardise


def quantiles(values: Floats) -> Floats:
    """(n, d) -> (n, d): each value's place in its column, strictly between 0 and 1."""
    n = len(values)
    places = np.empty(values.shape[::-1])
    for place, column in zip(places, values.T, strict=True):
        order = column.argsort()
        ordered = column[order]
        bounds = np.concatenate([[0], (ordered[1:] != ordered[:-1]).nonzero()[0] + 1, [n]])
        place[order] = (bounds[1:] + bounds[:-1]).repeat(bounds[1:] - bounds[:-1])
    return places.T / (2 * n)


def normal_scores(places: Floats) -> Floats:
    """Standardised Gaussian values with the given `quantiles`."""
    return standardise(ndtri(places))


def legendre(places: Floats, degree: int) -> Floats:
    """(n, d) `quantiles` -> (n, d, degree) polynomials, orthonormal on a column without ties."""
    x = 2 * places.T - 1
    polynomials = np.ones((degree + 1, *x.shape))
    polynomials[1] = x
    for k in range(2, degree + 1):
        polynomials[k] = (2 - 1 / k) * x * polynomials[k - 1] - (1 - 1 / k) * polynomials[k - 2]
    centred = polynomials[1:] - polynomials[1:].mean(axis=-1, keepdims=True)
    return (centred * np.sqrt(2 * np.arange(1, degree + 1) + 1)[:, None, None]).T
