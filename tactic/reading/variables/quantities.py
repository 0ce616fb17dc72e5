"""Read a column as numbers, in the way that the options and the table's other columns suggest."""

import re
from collections.abc import Sequence

import numpy as np

from tactic.arrays import Floats
from tactic.reading import numbers
from tactic.reading.cells import Cells, RawTable, Remarks
from tactic.reading.options import ReadOptions
from tactic.reading.variables import roles
from tactic.reading.variables.categories import MOST_LEVELS, labelled
from tactic.reading.variables.scales import scale_order
from tactic.tables.names import quoted


class NumberReader:
    """Reads columns of one table as numbers. The `selected` columns settle a doubtful decimal mark."""

    def __init__(
        self, raw: RawTable, selected: Sequence[str], options: ReadOptions, remarks: Remarks
    ) -> None:
        self._raw, self._options, self._remarks = raw, options, remarks
        contents = (raw.columns[name] for name in selected[:50])
        self.evident_marks = numbers.evident_marks(cells for cells in contents if isinstance(cells, Cells))

    def __call__(self, name: str, content: Cells | Floats) -> Floats | None:
        """Return the numbers with NaN for a missing cell, or None for a column of words or dates."""
        if isinstance(content, Cells):
            cells = self.without_marks(content)
            values = numbers.plain_numbers(cells, self._options.decimal)
            if values is None and not roles.holds_dates(cells):
                values = self._spelt_numbers(name, cells)
            if values is None:
                return None
            content = values
        if codes := [numbers.rough_value(mark) for mark in self._options.missing_values]:
            return np.where(np.isin(content, codes), np.nan, content)
        return content

    def without_marks(self, cells: Cells) -> Cells:
        """Blank the cells that `--missing-values` names."""
        marks = "|".join(map(re.escape, self._options.missing_values))
        return cells.replace(f"^({marks})$", "") if marks else cells

    def _labels(self, cells: Cells) -> list[str]:
        return labelled(cells, self._options.missing_values, self._raw.guessed_encoding).labels

    def _spelt_numbers(self, name: str, cells: Cells) -> Floats | None:
        values, decimal = np.full(len(cells.array), np.nan), self._options.decimal
        if not len(present := np.flatnonzero(~cells.matches(numbers.MISSING_NUMBER))):
            return values if len(self._labels(cells)) < 2 else None
        written = cells if len(present) == len(values) else cells.take(present)
        try:
            found, unit = numbers.readings(name, written, self._raw.rows[present], decimal or ".,")
        except numbers.NotANumberError:
            labels = self._labels(cells)
            ranges = 2 < len(labels) <= min(MOST_LEVELS, len(present) / 4) and scale_order(labels)
            if len(labels) <= 2 or ranges or roles.identifies(name, labels):
                return None
            raise
        if not found:
            return None
        mark = min(found)
        if len(found) > 1 and not np.array_equal(found["."], found[","]):
            mark = numbers.settle_mark(name, written, found, self.evident_marks, self._raw.delimiter)
            if mark == "," or written.matches(",").any():
                self._remarks.notes.append(f"The decimal mark of {quoted(name)} is '{mark}'; see --decimal.")
        if unit:
            self._remarks.notes.append(f"{quoted(name)} is in {unit}.")
        values[present] = found[mark]
        return values
