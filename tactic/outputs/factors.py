"""The hidden factors of a discovery: each is one unmeasured cause of several columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from tactic.arrays import Floats


@dataclass(frozen=True)
class Factor:
    """A hidden cause, with the columns that it probably drives."""

    name: str
    """What the outputs call it. No column has this name."""
    columns: list[int]
    """The most probable comes first."""
    probabilities: list[float]
    """The probability that it drives each of `columns`."""


def named_factors(probabilities: Floats | None, column_names: Sequence[str]) -> list[Factor]:
    """Name each row of the (factors, d) `probabilities` in which at least two columns are above a half."""
    names = (name for number in count(1) if (name := f"hidden factor {number}") not in column_names)
    factors = []
    for row in () if probabilities is None else probabilities:
        columns = np.argsort(-row, kind="stable")[: np.count_nonzero(row > 0.5)]
        if len(columns) >= 2:
            factors.append(Factor(next(names), columns.tolist(), row[columns].tolist()))
    return factors
