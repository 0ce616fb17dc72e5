"""Numbers for the levels of a category that do not depend on the levels' labels or their order."""

from collections.abc import Mapping

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.ranks import legendre
from tactic.tables.table import skew_signs

FEW_VALUES = 6
"""A column with no more distinct values than this is described by its levels, even if they have an order."""
TIE_BREAK = 1e-4
ROWS_PER_GROUP = 2
"""Environments and subjects get their own means only if they have about this many rows on average."""


def indicators(codes: Ints) -> Floats:
    """Turn (n,) codes, which run from 0 and are all in use, into (n, levels) centred indicators.

    Each is divided by the root of its level's share, so that products with them project onto the levels.
    """
    shares = np.bincount(codes) / len(codes)
    return (np.eye(len(shares))[codes] - shares[None]) / np.sqrt(shares)[None]


def level_codes(column: Floats | Ints) -> Ints:
    """Number the distinct values of an (n,) column from 0, in rising order."""
    return np.unique(column, return_inverse=True)[1]


def functions_of(column: Floats, unordered: bool, degree: int) -> Floats:
    """Describe an (n,) column by (n, k) centred functions, which are 0 in a gap.

    They are indicators if the column is unordered or has few values, and else polynomials of its rank.
    """
    seen = ~np.isnan(column)
    _, codes, counts = np.unique(column[seen], return_inverse=True, return_counts=True)
    if unordered or len(counts) <= FEW_VALUES:
        known = indicators(codes)
    else:
        places = (np.cumsum(counts) - counts / 2) / len(codes)
        known = legendre(places[codes, None], degree)[:, 0]
    if len(known) == len(column):
        return known
    functions = np.zeros((len(column), known.shape[1]))
    functions[seen] = known
    return functions


def level_contrasts(values: Floats, unordered: Bools) -> dict[int, Floats]:
    """Return (n, levels - 1) orthonormal functions of each unordered column, which are NaN in its gaps.

    Those that the other columns predict best come first, as in correspondence analysis.
    """
    if not unordered.any():
        return {}
    functions = [
        functions_of(column, is_unordered, 2)
        for column, is_unordered in zip(values.T, unordered, strict=True)
    ]
    owner = np.repeat(np.arange(len(functions)), [part.shape[1] for part in functions])
    joined, contrasts = np.concatenate(functions, axis=1), {}
    for column in np.flatnonzero(unordered).tolist():
        own, seen = functions[column], ~np.isnan(values[:, column])
        correlations = own.T @ joined[:, owner != column] / len(values)
        shares = np.bincount(level_codes(values[seen, column])) / seen.sum()
        centring = np.eye(len(shares)) - np.outer(np.sqrt(shares), np.sqrt(shares))
        # The levels' frequencies settle the order of what no other column predicts.
        strength = correlations @ correlations.T + TIE_BREAK * centring @ np.diag(1 + shares) @ centring
        found = own @ np.linalg.eigh(strength)[1][:, :0:-1]
        contrasts[column] = np.where(seen[:, None], found * skew_signs(found)[None], np.nan)
    return contrasts


def with_contrasts(functions: Floats, contrasts: Mapping[int, Floats]) -> Floats:
    """Copy the (n, d, k) `functions`, giving each unordered column its first k contrasts, padded with 0."""
    functions = functions.copy()
    for column, own in contrasts.items():
        functions[:, column] = 0
        functions[:, column, : own.shape[1]] = own[:, : functions.shape[2]]
    return functions


def places_within(groups: Ints) -> Ints:
    """Count, for each row, the earlier rows that are in the same one of the (n,) `groups`."""
    sizes, places = np.bincount(groups), np.empty(len(groups), dtype=int)
    group_starts = np.repeat(np.cumsum(sizes) - sizes, sizes)
    places[np.argsort(groups, kind="stable")] = np.arange(len(groups)) - group_starts
    return places


def can_centre(groups: Ints) -> bool:
    """Return whether the groups, numbered from 0, have enough rows for each to get its own mean."""
    return bool(ROWS_PER_GROUP * groups.max() < len(groups))


def centred_within(values: Floats, groups: Ints) -> Floats:
    """Subtract from the (n, k) `values` the mean of each row's group."""
    if not np.ptp(groups):
        return values - values.mean(axis=0, keepdims=True, dtype=np.float64)
    _, codes, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    in_order = values[np.argsort(codes, kind="stable")]
    sums = np.add.reduceat(in_order, np.cumsum(sizes) - sizes, axis=0, dtype=np.float64)
    return values - (sums / sizes[:, None])[codes]
