"""Rank transforms of columns. Tied values share their mean rank."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from tactic.arrays import Floats
from tactic.tables.table import standardise


def ranks(values: Floats) -> Floats:
    """Rank each column of the (n, d) `values` from 1. A gap has no rank, and stays NaN."""
    # A discovery has already imported pandas, whereas importing scipy.stats would add a third to its time.
    return np.asfortranarray(pd.DataFrame(values, copy=False).rank().to_numpy())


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
