"""The terms by which a column enters a regression: a straight part, and curves around it."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from tactic.arrays import Floats
from tactic.tables.table import standardise

MOST_LEVELS = 30
"""The rarer levels of a category share one term beyond this many."""
_COMMON_LEVELS = 8


@dataclass(frozen=True, eq=False)
class Spline:
    """A natural cubic spline basis, which is orthonormal on the column that it was made for.

    Its first term is the straight line. Beyond the outer knots every term is straight.
    """

    knots: Floats
    centre: Floats
    rotation: Floats

    @classmethod
    def of(cls, column: Floats, knots: int) -> Self:
        """Put at most `knots` knots at quantiles of `column`, which must vary and have no gaps."""
        ordered = np.sort(column)
        places = np.unique(ordered[(np.linspace(0.025, 0.975, knots) * len(column)).astype(int)])
        if len(places) < 3:
            distinct = np.unique(ordered)
            places = np.unique(distinct[[0, len(distinct) // 2, -1]])
        powers = _truncated_powers(column, places)
        centre = powers.mean(axis=0)
        triangle = np.linalg.qr((powers - centre) / np.sqrt(len(column)), mode="r")
        return cls(places, centre, np.linalg.pinv(triangle))

    def __call__(self, values: Floats) -> Floats:
        """Turn (n,) values into (n, terms)."""
        return (_truncated_powers(values, self.knots) - self.centre) @ self.rotation


def _truncated_powers(values: Floats, knots: Floats) -> Floats:
    """Evaluate equations 5.4 and 5.5 of Hastie, Tibshirani and Friedman (2009), less the constant."""
    x, places = ((points - knots[0]) / (knots[-1] - knots[0]) for points in (values, knots))
    # With a row for each knot, NumPy's inner loops run over the many values and not over the few knots.
    beyond = np.maximum(x - places[:, None], 0)
    cubes = beyond * beyond * beyond
    steps = (cubes[:-1] - cubes[-1]) / (1 - places[:-1, None])
    return np.vstack([x, steps[:-1] - steps[-1]]).T


class Terms(NamedTuple):
    """The standardised terms of one column. A constant column has none."""

    straight: Floats
    """(n, 1) for a number or a grade, and an indicator for each level of a category."""
    curved: Floats
    """(n, k), with k = 0 for a category."""


def terms_of(column: Floats, unordered: bool, knots: int, most_levels: int = MOST_LEVELS) -> Terms:
    """Expand a column without gaps."""
    none = np.empty((len(column), 0))
    if column.min() == column.max():
        return Terms(none, none)
    if unordered:
        return Terms(level_indicators(column, most_levels), none)
    basis = Spline.of(column, knots)(column)
    return Terms(basis[:, :1], basis[:, 1:])


def level_indicators(column: Floats, most: int) -> Floats:
    """Return a standardised indicator for each of the `most` commonest levels, or one for two levels."""
    levels, counts = np.unique(column, return_counts=True)
    commonest = levels[np.argsort(-counts, kind="stable")[: 1 if len(levels) == 2 else most]]
    return standardise((column[:, None] == commonest).astype(np.float64))


def plain_functions(column: Floats, unordered: bool) -> Floats:
    """Return the indicators of a category's commonest levels, or else the standardised column itself."""
    return level_indicators(column, _COMMON_LEVELS) if unordered else standardise(column[:, None])


def products(first: Floats, second: Floats) -> Floats:
    """Multiply each of (n, j) terms by each of (n, k), giving (n, j * k)."""
    return (first[:, :, None] * second[:, None, :]).reshape(len(first), -1)
