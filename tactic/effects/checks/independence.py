"""A test of whether two columns are independent given others, for curved and mixed data.

It is a generalised covariance measure (Shah and Peters, 2020). A few functions of each column are regressed
on splines and products of the given columns, and the largest covariance of their residuals is tested. An
error in one column's regression does no harm unless the other's has a matching one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

import numpy as np
from scipy.special import ndtr

from tactic.arrays import Floats
from tactic.effects.rows import sampled_rows
from tactic.effects.terms import Spline, plain_functions, products, terms_of
from tactic.tables.contrasts import FEW_VALUES
from tactic.tables.ranks import legendre, quantiles
from tactic.tables.row_order import is_serial
from tactic.tables.table import Table, standardise

LEAST_ROWS = 20
_ROWS_PER_TERM, _MOST_TERMS = 4, 160
_DETERMINED = 1e-4
"""A function is not tested if the given columns leave less than this share of its variance."""
_MISFIT = 0.015
"""So much correlation is put down to errors in the regressions, which more rows would not remove."""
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
    lag: int = 0
    """In a series, the steps by which `a` comes before `b`."""

    @property
    def tested(self) -> bool:
        """Whether there were enough rows."""
        return self.rows >= LEAST_ROWS + 2 * len(self.given)


@dataclass(frozen=True, eq=False)
class Tester:
    """Tests pairs of a table's columns, within its environments."""

    table: Table
    past: Floats | None = None
    """(n, d): the row before each row, if rows follow each other in time. Tests then hold it fixed too."""

    @classmethod
    def of(cls, table: Table, most_rows: int) -> Self:
        """Take at most `most_rows` of the rows. Series that merely drift are not to pass for dependent."""
        rows = sampled_rows(table.n, most_rows)
        if not is_serial(table):
            return cls(table.select_rows(rows))
        return cls(table.select_rows(rows[1:]), table.values[rows[1:] - 1])

    def __call__(self, a: int, b: int, given: Sequence[int]) -> Dependence:
        """Test on the rows that have all these columns, and that acted on neither `a` nor `b`."""
        columns = np.array([a, b, *given])
        part = self.table.select(columns)
        natural = ~part.acted_on[:, :2].any(axis=1)
        if self.past is not None:
            values = np.hstack([part.values, self.past[:, columns]])
            part = Table(values, part.names * 2, part.kinds * 2, environments=part.environments)
        part = part.select_rows(np.flatnonzero(natural & ~part.missing.any(axis=1)))
        found = Dependence(a, b, tuple(given), 0.0, 1.0, part.n)
        if not found.tested:
            return found
        strength, p_value = _test(part)
        return replace(found, strength=strength, p_value=p_value)


def _test(table: Table) -> tuple[float, float]:
    """Return the strength and p-value for the first two columns of a complete table, given the rest."""
    terms = regression_terms(table, first=2)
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
    largest = ((covariance - _MISFIT * table.n) / np.sqrt(variance)).max()
    return min(float(covariance.max()) / table.n, 1.0), min(float(2 * ndtr(-largest)) * variance.size, 1.0)


def regression_terms(table: Table, first: int, most: int = _MOST_TERMS) -> Floats:
    """Return a constant and terms of the environments and the columns from `first`, as the rows allow."""
    columns = list(zip(table.values.T, table.unordered.tolist(), strict=True))[first:]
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
    for left, right in factors:
        if width + left.shape[1] * right.shape[1] <= room:
            blocks.append(products(left, right))
            width += blocks[-1].shape[1]
    return np.hstack(blocks)[:, : max(room, straight.shape[1])]


def _orthonormal(terms: Floats) -> Floats:
    """Return an orthonormal basis of the span of `terms`, some of which may be redundant."""
    sizes, directions = np.linalg.eigh(terms.T @ terms)
    kept = sizes > 1e-10 * sizes[-1]
    return terms @ (directions[:, kept] / np.sqrt(sizes[kept]))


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
