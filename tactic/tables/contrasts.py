"""Numbers for the levels of a category that do not depend on the levels' labels or their order."""

from collections.abc import Mapping

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.ranks import legendre, quantiles
from tactic.tables.table import skew_signs

FEW_VALUES = 6
"""A column with no more distinct values than this is described by its levels, even if they have an order."""


def indicators(codes: Ints) -> Floats:
    """(n,) codes from 0, each in use -> (n, levels) centred indicators, scaled to project onto the levels."""
    shares = np.bincount(codes) / len(codes)
    return (np.eye(len(shares))[codes] - shares[None]) / np.sqrt(shares)[None]


def level_codes(column: Floats | Ints) -> Ints:
    return np.unique(column, return_inverse=True)[1]


def functions_of(column: Floats, unordered: bool, degree: int) -> Floats:
    """(n,) -> (n, k) centred functions: indicators of levels, or rank polynomials. They are 0 in a gap."""
    seen = ~np.isnan(column)
    places = quantiles(column[seen, None])
    by_level = unordered or len(np.unique(places)) <= FEW_VALUES
    known = indicators(level_codes(places[:, 0])) if by_level else legendre(places, degree)[:, 0]
    if len(known) == len(column):
        return known
    functions = np.zeros((len(column), known.shape[1]))
    functions[seen] = known
    return functions


def level_contrasts(values: Floats, unordered: Bools) -> dict[int, Floats]:
    """For each unordered column, (n, levels - 1) orthonormal functions of it, which are NaN in its gaps.

    Those that the other columns predict best come first, as in correspondence analysis.
    """
    if not unordered.any():
        return {}
    functions = [functions_of(column, coded, 2) for column, coded in zip(values.T, unordered, strict=True)]
    owner = np.repeat(np.arange(len(functions)), [part.shape[1] for part in functions])
    joined, contrasts = np.concatenate(functions, axis=1), {}
    for column in np.flatnonzero(unordered).tolist():
        own, seen = functions[column], ~np.isnan(values[:, column])
        links = own.T @ joined[:, owner != column] / len(values)
        shares = np.bincount(level_codes(values[seen, column])) / seen.sum()
        centring = np.eye(len(shares)) - np.outer(np.sqrt(shares), np.sqrt(shares))
        # The levels' frequencies settle the order of what no other column predicts.
        strength = links @ links.T + 1e-4 * centring @ np.diag(1 + shares) @ centring
        found = own @ np.linalg.eigh(strength)[1][:, :0:-1]
        contrasts[column] = np.where(seen[:, None], found * skew_signs(found)[None], np.nan)
    return contrasts


def with_contrasts(functions: Floats, contrasts: Mapping[int, Floats]) -> Floats:
    """(n, d, k), with each unordered column's functions replaced by its first k contrasts, or by 0."""
    functions = functions.copy()
    for column, own in contrasts.items():
        functions[:, column] = 0
        functions[:, column, : own.shape[1]] = own[:, : functions.shape[2]]
    return functions


def places_within(groups: Ints) -> Ints:
    """(n,): how many earlier rows are in each row's group."""
    sizes, places = np.bincount(groups), np.empty(len(groups), dtype=int)
    places[np.argsort(groups, kind="stable")] = np.arange(len(groups)) - np.repeat(
        np.cumsum(sizes) - sizes, sizes
    )
    return places


def centred_within(values: Floats, groups: Ints) -> Floats:
    """(n, k), less the mean of each row's group."""
    members = np.eye(groups.max() + 1)[groups]
    return values - (members.T @ values / np.maximum(members.sum(axis=0), 1)[:, None])[groups]
