"""A test of whether two columns are independent given others, for curved and mixed data.

It is a generalised covariance measure (Shah and Peters, 2020). A few functions of each column are regressed
on splines and products of the given columns, and the largest covariance of their residuals is tested. An
error in one column's regression does no harm unless the other's has a matching one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import ndtr

from tactic.arrays import Floats
from tactic.effects.terms import Spline, level_indicators, products, terms_of
from tactic.tables.contrasts import FEW_VALUES
from tactic.tables.ranks import legendre, quantiles
from tactic.tables.table import Table, standardise

LEAST_ROWS = 20
_ROWS_PER_TERM, _MOST_TERMS = 4, 160
_TESTED_LEVELS = 8
_DETERMINED = 1e-4
"""A function is not tested if the given columns leave less than this share of its variance."""
_EXTREME = 4.0
"""Residuals are clipped at this many standard deviations, so that no single row decides."""


@dataclass(frozen=True)
class Dependence:
    """How far the columns `a` and `b` depend on each other once the columns `given` are held fixed."""

    a: int
    b: int
    given: tuple[int, ...]
    strength: float
    """The largest partial correlation between a function of each, from 0 to 1."""
    p_value: float
    rows: int
    """The rows that could be used. With too few, the strength is 0 and the p-value 1."""


def dependence(table: Table, a: int, b: int, given: Sequence[int]) -> Dependence:
    """Test within environments, on the rows that have all these columns and acted on neither `a` nor `b`."""
    part = table.select(np.array([a, b, *given]))
    part = part.select_rows(~part.missing.any(axis=1) & ~part.acted_on[:, :2].any(axis=1))
    if part.n < LEAST_ROWS + 2 * len(given):
        return Dependence(a, b, tuple(given), 0.0, 1.0, part.n)
    strength, p_value = _test(part)
    return Dependence(a, b, tuple(given), strength, p_value, part.n)


def _test(table: Table) -> tuple[float, float]:
    """Return the strength and p-value for the first two columns of a complete table, given the rest."""
    terms = regression_terms(table.select(np.arange(2, table.d)))
    ends = [(table.values[:, end], bool(table.unordered[end])) for end in (0, 1)]
    basis = _orthonormal(terms)
    if table.d > 3:
        # Curves of each column's own prediction catch what bends a sum of causes, as a threshold does.
        predicted = basis @ (basis.T @ np.hstack([plain_functions(*end)[:, :3] for end in ends]))
        curves = [terms_of(column, False, 5).curved for column in predicted.T if column.std() > 0.1]
        basis = _orthonormal(np.hstack([terms, *curves])[:, : table.n // 2])
    first, second = (_tested_residuals(*end, basis) for end in ends)
    if not (first.size and second.size):
        return 0.0, 1.0
    # Fitting shrinks each row's residuals by its leverage, which the variance must make up for.
    unfitted = np.maximum(1 - (basis * basis).sum(axis=1), 0.05)
    covariance = np.abs(first.T @ second)
    variance = (first * first / unfitted[:, None]).T @ (second * second)
    # A rare level that by chance never meets the other's has small products, but no small variance.
    variance = np.maximum(variance, table.n / 2)
    largest = (covariance / np.sqrt(variance)).max()
    return min(float(covariance.max()) / table.n, 1.0), min(float(2 * ndtr(-largest)) * variance.size, 1.0)


def regression_terms(table: Table, most: int = _MOST_TERMS) -> Floats:
    """Return a constant and as many terms of a complete table's columns and environments as its rows bear."""
    columns = list(zip(table.values.T, table.unordered.tolist(), strict=True))
    if table.environments is not None:
        columns.append((table.environments.of_row.astype(np.float64), True))
    room = min(table.n // _ROWS_PER_TERM, most)
    knots = int(np.clip(room // max(2 * len(columns), 1), 3, 8 if table.n < 2000 else 12))
    terms = [terms_of(column, unordered, knots) for column, unordered in columns]
    straight = np.hstack([np.ones((table.n, 1)), *(term.straight for term in terms)])
    blocks = [straight, *(term.curved for term in terms)]
    pairs = list(combinations(terms[:12], 2))
    factors = [(one.straight, other.straight) for one, other in pairs]
    factors += [(one.straight, other.curved[:, :2]) for pair in pairs for one, other in (pair, pair[::-1])]
    width = sum(block.shape[1] for block in blocks)
    for first, second in factors:
        if width + first.shape[1] * second.shape[1] <= room:
            blocks.append(products(first, second))
            width += blocks[-1].shape[1]
    return np.hstack(blocks)[:, : max(room, straight.shape[1])]


def _orthonormal(terms: Floats) -> Floats:
    """Return an orthonormal basis of the span of `terms`, some of which may be redundant."""
    sizes, directions = np.linalg.eigh(terms.T @ terms)
    kept = sizes > 1e-10 * sizes[-1]
    return terms @ (directions[:, kept] / np.sqrt(sizes[kept]))


def plain_functions(column: Floats, unordered: bool) -> Floats:
    """Return a category's indicators, or else the standardised column itself."""
    return level_indicators(column, _TESTED_LEVELS) if unordered else standardise(column[:, None])


def _tested_residuals(column: Floats, unordered: bool, basis: Floats) -> Floats:
    """Return the standardised residuals of those functions of `column` that `basis` does not determine."""

    def residuals(functions: Floats) -> Floats:
        left = functions - basis @ (basis.T @ functions)
        return standardise(left[:, left.var(axis=0) > _DETERMINED])

    plain = residuals(plain_functions(column, unordered))
    if unordered or not plain.size:
        return plain
    if len(np.unique(column)) <= FEW_VALUES:
        return residuals(Spline.of(column, 3)(column))
    # Where noise is added to a column's causes, functions of its residual are free of those causes.
    bends = legendre(quantiles(plain), 3)[:, 0, 1:]
    return residuals(np.hstack([plain.clip(-_EXTREME, _EXTREME), bends]))
