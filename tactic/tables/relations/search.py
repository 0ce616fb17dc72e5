"""Search a table for sums, products and ratios that hold as closely as its rounding allows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.tables.relations.regression import EXACT, MOST_UNEXPLAINED, SPARE_ROWS, tight_sets
from tactic.tables.relations.rounding import rounding_errors

_MISTYPED = 0.02
"""This share of the rows may break a relation whose weights are simple."""
_FREE_WEIGHTS = 3e-3
"""A relation with any other weights, or between only two columns, may leave this much unexplained."""
_UNEXPLAINED_CHANGE = 0.2
"""In a series, such a relation may leave this share of the changes unexplained, as rounding does."""
_ROUNDED_ROWS = 20
"""In fewer rows, coarse columns agree within their rounding by chance."""
_FORMULAS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "{0} * {1}": lambda a, b: a * b,
    "{0} / {1}": lambda a, b: a / b,
    "{0} / ({0} + {1})": lambda a, b: a / (a + b),
}
"""Logarithms cannot show a product with zeros, or a ratio with an offset, such as a relative change."""
_FORMULA_ROWS, _FORMULA_COLUMNS = 48, 120


@dataclass(frozen=True, eq=False)
class Relation:
    """Says that a weighted sum of some columns, or of their logarithms, is the same in every row.

    In a `formula`, the first column is instead `weights[1]` times the `formula` of the two others, plus the
    `constant`.
    """

    kind: Literal["sum", "product", "formula"]
    columns: Ints
    weights: Floats
    constant: float
    simple: bool
    """Whether the weights are those of a plain sum, difference or mean, or are small whole powers."""
    exact: bool
    reproduced: Bools
    """Which of the columns one gets, to the last digit, by computing it from the others as they stand."""
    formula: str = ""

    @property
    def is_shares(self) -> bool:
        """Whether the columns simply add up to a constant, so that none is more computed than another."""
        return self.kind == "sum" and len(self.columns) > 2 and len(set(self.weights.tolist())) == 1


def holds_in_changes(relation: Relation, values: Floats) -> bool:
    """Say whether a relation also explains how its columns change from each of the (n, d) rows to the next.

    Columns that share a trend, or that seldom change, fit some weighted sum without following from it.
    """
    if relation.kind == "formula" or (relation.simple and len(relation.columns) > 2):
        return True
    block = values[:, relation.columns]
    if relation.kind == "product":
        block = np.log(np.where(block == 0, np.nan, np.abs(block)))
    changes = np.diff(block[~np.isnan(block).any(axis=1)] * relation.weights, axis=0)
    changes = changes[changes.any(axis=1)]
    if len(changes) < len(relation.columns) + SPARE_ROWS:
        return False
    return bool(changes.sum(axis=1).var() <= _UNEXPLAINED_CHANGE * changes.var(axis=0).max())


def find_relations(values: Floats) -> list[Relation]:
    """Find relations among the (n, d) columns, none of which is constant. One column may be in several."""
    errors = rounding_errors(values)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        relative = errors / np.abs(values)
        logarithms = np.where(relative < 0.3, np.log(np.abs(values)), np.nan)
        found = list(_linear_relations("sum", values, errors))
        products = _linear_relations("product", logarithms, relative / (1 - np.minimum(relative, 0.3)))
        found += [relation for relation in products if _holds_at_zeros(relation, values)]
        known = {frozenset(relation.columns.tolist()) for relation in found if relation.simple}
        formulas = _formulas(values, errors) if 2 < values.shape[1] <= _FORMULA_COLUMNS else ()
        return found + [one for one in formulas if frozenset(one.columns.tolist()) not in known]


def _linear_relations(kind: Literal["sum", "product"], values: Floats, errors: Floats) -> Iterator[Relation]:
    varies = np.fmax.reduce(values) > np.fmin.reduce(values)
    usable = np.flatnonzero(varies & (np.isnan(values).mean(axis=0) < (1 if kind == "sum" else 0.6)))
    for places, fitted in tight_sets(values[:, usable]) if len(usable) > 1 else ():
        columns = usable[places]
        whole = np.round(fitted / np.abs(fitted).min())
        sizes = np.sort(np.abs(whole))
        is_mean = 2 * sizes[-1] == sizes.sum() and not whole.sum() and (sizes[-2] == 1 or sizes[-1] <= 5)
        simple = sizes[-1] <= 3 if kind == "product" else sizes[-1] == 1 or is_mean
        for weights in [whole, fitted] if simple else [fitted]:
            block = (values[:, columns], errors[:, columns])
            if relation := _checked(kind, columns, weights, *block, simple=weights is whole):
                yield relation
                break


def _holds_at_zeros(product: Relation, values: Floats) -> bool:
    """Logarithms skip the rows with a zero, in which both sides of the equation must be zero."""
    block = values[:, product.columns]
    zeros = block[~np.isnan(block).any(axis=1)] == 0
    left, right = zeros[:, product.weights > 0].any(axis=1), zeros[:, product.weights < 0].any(axis=1)
    return bool(np.mean(left != right) <= 2 * _MISTYPED)


def _checked(
    kind: Literal["sum", "product", "formula"],
    columns: Ints,
    weights: Floats,
    values: Floats,
    errors: Floats,
    simple: bool,
) -> Relation | None:
    """Return the relation if rounding explains all that keeps `values @ weights` from being constant."""
    rows = np.isfinite(values + errors).all(axis=1)
    terms, errors = values[rows] * weights, errors[rows] * np.abs(weights)
    if len(terms) < len(weights) + SPARE_ROWS:
        return None
    # Columns that are nearly always the same agree by chance, so only their other rows are evidence.
    telling = np.count_nonzero(terms != np.median(terms, axis=0), axis=0)
    sums, spread = terms.sum(axis=1), terms.var(axis=0).max()
    floor, bounds = np.sqrt(EXACT * spread), errors.sum(axis=1)
    near = np.abs(sums - np.median(sums)) <= 2 * bounds + floor
    if telling.max() < len(weights) + SPARE_ROWS or not near.any():
        return None
    certainty = np.where(near, 1 / (np.square(errors).sum(axis=1) / 3 + floor**2), 0)
    constant, doubt = np.average(sums, weights=certainty), 3 / np.sqrt(certainty.sum())
    misses = np.abs(sums - constant)
    # Fitted weights are a little off, and so is the constant unless the relation is exact.
    slack, stretch = floor + min(doubt, 4 * misses[near].mean()), 1.0 if simple else 1.2
    fitting, allowed = misses <= stretch * bounds + slack, int(_MISTYPED * telling.min()) if simple else 0
    if np.count_nonzero(~fitting) > allowed:
        return None
    unexplained = np.mean(misses[fitting] ** 2) / spread
    scatter = np.mean((misses**2 * certainty)[fitting])
    limit = MOST_UNEXPLAINED if simple and len(columns) > 2 else _FREE_WEIGHTS
    if unexplained > limit or scatter > 1.2 + 4 / np.sqrt(len(terms)):
        return None
    if unexplained > EXACT and len(terms) < len(weights) + (_ROUNDED_ROWS if simple else 2 * _ROUNDED_ROWS):
        return None
    reproduced = np.count_nonzero(misses[:, None] > stretch * errors + slack, axis=0) <= allowed
    constant = 0.0 if abs(constant) <= floor + doubt else float(constant)
    return Relation(kind, columns, weights, constant, simple, bool(unexplained < EXACT), reproduced)


def _formulas(values: Floats, errors: Floats) -> Iterator[Relation]:
    """Yield the columns that are a formula of two others, as a fraction or a percentage."""
    d = values.shape[1]
    sample = values[
        np.argsort(np.isnan(values).sum(axis=1), kind="stable")[: max(len(values) // 4, _FORMULA_ROWS)]
    ]
    sample = sample[:: max(len(sample) // _FORMULA_ROWS, 1)]
    pairs = np.argwhere(~np.eye(d, dtype=bool))
    for formula, compute in _FORMULAS.items():
        slopes, fits = _simple_regressions(compute(sample[:, pairs[:, 0]], sample[:, pairs[:, 1]]), sample)
        fits[np.arange(len(pairs))[:, None], pairs] = 0
        factors = np.sign(slopes) * np.where(np.abs(slopes) > 10, 100.0, 1.0)
        fits[~(np.abs(slopes / factors - 1) < 0.1)] = 0
        for column in np.flatnonzero((fits > 1 - MOST_UNEXPLAINED).any(axis=0)):
            for pair in np.lexsort([factors[:, column] < 0, -fits[:, column].round(6)])[:3]:
                (a, b), (error_a, error_b) = values[:, pairs[pair]].T, errors[:, pairs[pair]].T
                result = compute(a, b)
                if np.isfinite(result).sum() < max(0.8 * np.isfinite(a + b).sum(), _ROUNDED_ROWS):
                    continue
                moved = [compute(a + i * error_a, b + j * error_b) for i in (-1, 1) for j in (-1, 1)]
                relation = _checked(
                    "formula",
                    np.append(column, pairs[pair]),
                    np.array([1, -factors[pair, column]]),
                    np.column_stack([values[:, column], result]),
                    np.column_stack([errors[:, column], np.abs(np.array(moved) - result).max(axis=0)]),
                    simple=True,
                )
                # The only usual offset is the one in a relative change, or in what is left of a whole.
                if (
                    relation
                    and min(abs(relation.constant / factors[pair, column] + a) for a in (0, 1)) < 0.01
                ):
                    yield replace(relation, weights=relation.weights * [1, -1], formula=formula)
                    break


def _simple_regressions(features: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """Return the (features, targets) slopes and shares of variance explained, in the rows that have both."""
    has_x, has_y = (1.0 * (np.abs(block) < 1e100) for block in (features, targets))
    x, y = np.where(has_x, features, 0), np.where(has_y, targets, 0)
    rows, sum_x, sum_y = has_x.T @ has_y, x.T @ has_y, has_x.T @ y
    covariance = x.T @ y - sum_x * sum_y / rows
    slopes = covariance / ((x * x).T @ has_y - sum_x**2 / rows)
    fits = slopes * covariance / (has_x.T @ (y * y) - sum_y**2 / rows)
    return slopes, np.where((rows > SPARE_ROWS) & (fits < 1.001), fits, 0)
