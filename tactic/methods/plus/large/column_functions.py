"""A few functions of each column of a long table, computed for one chunk of its rows at a time."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from tactic.arrays import Floats
from tactic.tables.contrasts import FEW_VALUES

DEGREE, LARGEST_SCORE = 5, 6
KNOTS = 200
"""A value's rank is interpolated between this many quantiles of its column."""
CHUNK_ROWS = 4000
Describer: TypeAlias = Callable[[slice], Floats]


def describer(column: Floats, is_unordered: bool) -> Describer:
    """Return what gives (k, rows) functions of some rows of `column`: its levels, or value and rank."""
    in_order, mean, spread = np.sort(column), column.mean(), column.std() or 1
    levels = in_order[np.append(True, np.diff(in_order) > 0)]
    if is_unordered or len(levels) <= FEW_VALUES:
        knots = levels
    else:
        knots = np.unique(in_order[np.linspace(0, len(column) - 1, KNOTS).astype(int)])
    below, up_to = (np.searchsorted(in_order, knots, side) / len(column) for side in ("left", "right"))

    def describe(rows: slice) -> Floats:
        own = [] if is_unordered else [((column[rows] - mean) / spread).clip(-LARGEST_SCORE, LARGEST_SCORE)]
        if knots is levels:
            # The commonest level leads, since the first function stands for the column.
            common = np.argsort(below - up_to, kind="stable")
            return np.vstack(
                [*own, (column[rows] == levels[common, None]) / np.sqrt(up_to - below)[common, None]]
            )
        places = np.interp(column[rows], knots, below + up_to - 1)
        return np.vstack([*own, np.polynomial.legendre.legvander(places, DEGREE).T[1:]])

    return describe
