"""A test of whether two columns are independent given others, for curved and mixed data.

It is a generalised covariance measure (Shah and Peters, 2020). A few functions of each column are regressed
on splines and products of the given columns, and the largest covariance of their residuals is tested. An
error in one column's regression does no harm unless the other's has a matching one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Self

import numpy as np
from scipy.special import ndtr

from tactic.arrays import Bools, Floats, Ints
from tactic.effects.background import Background, orthonormal
from tactic.effects.checks.between import between_test
from tactic.effects.rows import sampled, sampled_rows
from tactic.effects.stretches import in_stretches
from tactic.effects.terms import Spline, plain_functions, products, terms_of
from tactic.tables.between import varies_only_between
from tactic.tables.contrasts import FEW_VALUES
from tactic.tables.ranks import legendre, quantiles
from tactic.tables.table import Table, standardise

LEVEL = 0.05
"""The chance of a false alarm, for all the tests of one graph together."""
LEAST_ROWS = 20
_ROWS_PER_TERM, _MOST_TERMS = 4, 160
_DETERMINED, _DETERMINED_IN_TIME = 1e-4, 1e-7
"""A function is not tested if less than this share of its variance is left. A trend may leave very little."""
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
    """Tests pairs of a table's columns, within its environments and beside its background."""

    table: Table
    background: Background | None = None

    @classmethod
    def of(cls, table: Table, most_rows: int) -> Self:
        """Take at most `most_rows` of the rows. Subjects' offsets are not to pass for links."""
        table = sampled(table, most_rows) if table.subjects is None else in_stretches(table, most_rows)
        return cls(table, Background.of(table))

    def sampled(self, most_rows: int) -> Self:
        """Return the tester of at most `most_rows` of the rows."""
        if self.table.n <= most_rows:
            return self
        rows = sampled_rows(self.table.n, most_rows)
        return type(self)(self.table.select_rows(rows), self.background and self.background.select_rows(rows))

    def __call__(self, a: int, b: int, given: Sequence[int]) -> Dependence:
        """Test on the rows that have all these columns, and that acted on neither `a` nor `b`."""
        part = self.table.select(np.array([a, b, *given]))
        rows = np.flatnonzero(~part.acted_on[:, :2].any(axis=1) & ~part.missing.any(axis=1))
        part = part.select_rows(rows)
        found = Dependence(a, b, tuple(given), 0.0, 1.0, part.n)
        if not found.tested:
            return found
        groups = next((groups for groups, between in self._groupings if between[[a, b]].any()), None)
        if groups is None:
            result = dependence_in(part, self.background and self.background.select_rows(rows))
        elif (between_groups := between_test(part, groups[rows])) is None:
            return replace(found, rows=0)
        else:
            result = between_groups
        return replace(found, strength=result[0], p_value=result[1])

    @cached_property
    def between(self) -> Bools:
        """Mark the (d,) columns that vary only between environments or between subjects."""
        return np.any(
            [np.zeros(self.table.d, dtype=bool), *(between for _, between in self._groupings)], axis=0
        )

    @cached_property
    def _groupings(self) -> list[tuple[Ints, Bools]]:
        """The environments and then the subjects, each with the columns that vary only between them."""
        table = self.table
        groupings = [None if table.environments is None else table.environments.of_row, table.subjects]
        return [(one, varies_only_between(table.values, one)) for one in groupings if one is not None]


def dependence_in(
    table: Table, background: Background | None, most_terms: int = _MOST_TERMS
) -> tuple[float, float]:
    """Return the strength and p-value for the first two columns of a complete table, given the rest."""
    terms = regression_terms(table, first=2, most=min(most_terms, _MOST_TERMS))
    if background is not None:
        terms = background.remove(terms)
    ends = [(table.values[:, end], bool(table.unordered[end])) for end in (0, 1)]
    basis = orthonormal(terms)
    if table.d > 3:
        # Curves of each column's own prediction catch what bends a sum of causes, as a threshold does.
        predicted = basis @ (basis.T @ np.hstack([plain_functions(*end)[:, :3] for end in ends]))
        curves = [terms_of(column, False, 5).curved for column in predicted.T if column.std() > 0.1]
        if background is not None:
            curves = list(map(background.remove, curves))
        basis = orthonormal(np.hstack([terms, *curves])[:, : table.n // 2])
    first, second = (_tested_residuals(*end, basis, background) for end in ends)
    if not (first.size and second.size):
        return 0.0, 1.0
    # Fitting shrinks each row's residuals by its leverage, which the variance must make up for.
    leverage = (basis * basis).sum(axis=1) + (0 if background is None else background.leverage)
    covariance = np.abs(first.T @ second)
    variance = (first * first / np.maximum(1 - leverage, 0.05)[:, None]).T @ (second * second)
    # A rare level that by chance never meets the other's has small products, but no small variance.
    variance = np.maximum(variance, table.n / 2)
    if background is not None:
        # The products of one subject, or of one stretch of time, may err together.
        row_products = first[:, :, None] * second[:, None, :]
        sums = background.unit_sums(row_products - row_products.mean(axis=0))
        variance = np.maximum(variance, (sums * sums).sum(axis=0) * len(sums) / max(len(sums) - 1, 1))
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


def _tested_residuals(
    column: Floats, unordered: bool, basis: Floats, background: Background | None
) -> Floats:
    """Return the standardised residuals of those functions of `column` that `basis` does not determine."""

    def residuals(functions: Floats) -> Floats:
        if background is not None:
            functions = background.remove(functions)
        left = functions - basis @ (basis.T @ functions)
        return standardise(left[:, left.var(axis=0) > (_DETERMINED_IN_TIME if background else _DETERMINED)])

    plain = residuals(plain_functions(column, unordered))
    if unordered or not plain.size:
        return plain
    if len(np.unique(column)) <= FEW_VALUES:
        return residuals(Spline.of(column, 3)(column))
    # Where noise is added to a column's causes, functions of its residual are free of those causes.
    bends = legendre(quantiles(plain), 3)[:, 0, 1:]
    return residuals(np.hstack([plain.clip(-_EXTREME, _EXTREME), bends]))
