"""Rank transforms of columns. Tied values share their mean rank."""

import numpy as np
from scipy.special import ndtri

from tactic.arrays import Floats
from tactic.tables.table import standardise


def ranks(values: Floats) -> Floats:
    """Rank each column of the (n, d) `values` from 1. A gap has no rank, and stays NaN."""
    # A long table spends most of its time here, and NumPy's sort is several times as quick as pandas' rank.
    columns = np.ascontiguousarray(values.T)
    order = np.argsort(columns, axis=1)
    rising = np.take_along_axis(columns, order, axis=1)
    is_new = np.ones(columns.shape, dtype=bool)
    is_new[:, 1:] = rising[:, 1:] != rising[:, :-1]
    firsts = np.flatnonzero(is_new)
    ties = np.diff(firsts, append=columns.size)
    means = np.repeat(firsts % max(len(values), 1) + (ties + 1) / 2, ties).reshape(columns.shape)
    ranked = np.empty(columns.shape)
    np.put_along_axis(ranked, order, means, axis=1)
    ranked[np.isnan(columns)] = np.nan
    return ranked.T


def quantiles(values: Floats) -> Floats:
    """Return the place of each of the (n, d) `values` in its column, strictly between 0 and 1."""
    return (ranks(values) - 0.5) / len(values)


def normal_scores(places: Floats) -> Floats:
    """Return the standardised Gaussian values that have the (n, d) `quantiles` given as `places`."""
    return standardise(ndtri(places))


def legendre(places: Floats, degree: int) -> Floats:
    """Return (n, d, degree) Legendre polynomials of the (n, d) `quantiles` given as `places`.

    They are centred, start at the first degree, and are orthonormal on a column without ties.
    """
    x = 2 * places.T - 1
    polynomials = np.ones((degree + 1, *x.shape))
    polynomials[1] = x
    for k in range(2, degree + 1):
        polynomials[k] = (2 - 1 / k) * x * polynomials[k - 1] - (1 - 1 / k) * polynomials[k - 2]
    centred = polynomials[1:] - polynomials[1:].mean(axis=-1, keepdims=True)
    return (centred * np.sqrt(2 * np.arange(1, degree + 1) + 1)[:, None, None]).T
