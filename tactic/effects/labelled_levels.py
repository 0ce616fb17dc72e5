"""The levels of a column that is shown by its levels: a category, a grade, or any column with two values."""

from dataclasses import dataclass

import numpy as np

from tactic.arrays import Floats
from tactic.tables.names import printable
from tactic.tables.table import Table

_MOST_GRADES = 40
"""An ordered column with more values than this is shown as a number."""


@dataclass(frozen=True, eq=False)
class LabelledLevels:
    """The values that a column takes, each with the label under which the user knows it."""

    values: Floats
    """The values that occur in the column, ascending."""
    labels: tuple[str, ...]
    ordered: bool

    def indicators(self, column: Floats) -> Floats:
        """Turn (n,) values into (n, levels) indicators of 0 and 1."""
        return (column[:, None] == self.values).astype(np.float64)

    def places(self, column: Floats) -> Floats:
        """Number each value by its level, from 0. A mean of several rows may fall between two levels."""
        return np.interp(column, self.values, np.arange(len(self.values)))


def levels_of(table: Table, column: int) -> LabelledLevels | None:
    """Return the levels of a column of `table`, or None if it is shown as a number."""
    values, kind = np.unique(table.values[:, column]), table.kinds[column]
    values = values[~np.isnan(values)]
    if not 2 <= len(values) <= {"continuous": 2, "ordered": _MOST_GRADES, "unordered": np.inf}[kind]:
        return None
    words = dict(enumerate(table.levels.get(table.names[column], ())))
    labels = tuple(printable(words.get(value, f"{value:g}")) for value in values.tolist())
    return LabelledLevels(values, labels, kind != "unordered" or len(values) == 2)
