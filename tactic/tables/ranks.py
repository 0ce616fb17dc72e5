"""Rank transforms of columns. Tied values share their mean rank."""

import numpy as np
from scipy.special import ndtri

from tactic.arrays import Floats
from tactic.tables.table import standardise


def quantiles(values: Floats) -> Floats:
    """(n, d) -> (n, d): each value's place in its column, strictly between 0 and 1."""
    places = np.empty(values.shape[::-1])
    for place, column in zip(places, values.T, strict=True):
        order = np.argsort(column)
        ordered = column[order]
        place[order] = ordered.searchsorted(ordered, "left") + ordered.searchsorted(ordered, "right")
    return places.T / (2 * len(values))


def normal_scores(places: Floats) -> Floats:
    """Standardised Gaussian values with the given `quantiles`."""
    return standardise(ndtri(places))


def legendre(places: Floats, degree: int) -> Floats:
    """(n, d) `quantiles` -> (n, d, degree) polynomials, orthonormal on a column without ties."""
    polynomials = np.polynomial.legendre.legvander(2 * places - 1, degree)[..., 1:]
    return (polynomials - polynomials.mean(axis=0)) * np.sqrt(2 * np.arange(1, degree + 1) + 1)
