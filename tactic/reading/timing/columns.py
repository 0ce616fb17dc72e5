"""The columns that may give the time or the subject, read as numbers, labels or text on demand."""

import math
from contextlib import suppress

import numpy as np
import pyarrow.compute as pc

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.reading.cells import Cells, Labelled, RawTable, Remarks
from tactic.reading.numbers import MISSING_NUMBER, common_unit, rough_value
from tactic.reading.options import ReadOptions
from tactic.reading.variables.categories import labelled
from tactic.reading.variables.choice import Choice
from tactic.reading.variables.quantities import NumberReader
from tactic.reading.variables.roles import holds_dates


class Columns:
    """Holds a table's columns and the levels of its index. Reading one of them leaves no remark."""

    def __init__(self, raw: RawTable, choice: Choice, options: ReadOptions) -> None:
        self._raw, self._options, self._contents = raw, options, {**raw.index_levels, **raw.columns}
        self._reader = NumberReader(raw, choice.selected, options, Remarks())
        self._numbers: dict[str, Floats | None] = {}
        self.rows, self.index = raw.rows, list(raw.index_levels)
        self.usable = [name for name in self._contents if name not in choice.excluded]
        self.free = [name for name in self.usable if not choice.has_role(name)]
        """The columns of which the options say nothing."""

    def labels(self, name: str) -> Labelled:
        """Return the column as labels."""
        return labelled(self._contents[name], self._options.missing_values, self._raw.guessed_encoding)

    def count_distinct(self, name: str) -> int:
        """Count the column's different cells, which is far quicker than reading its labels."""
        content = self._contents[name]
        if isinstance(content, Cells):
            return int(pc.count_distinct(content.array).as_py())
        return len(np.unique(content.codes if isinstance(content, Labelled) else content))

    def numbers(self, name: str) -> Floats | None:
        """Return the column's numbers, with NaN for a gap, or None if it holds anything else."""
        if name not in self._numbers:
            content, self._numbers[name] = self._contents[name], None
            with suppress(InputError):
                values = self._reader(name, self.text(name) if isinstance(content, Labelled) else content)
                if values is not None and np.isfinite(values).any() and not np.isinf(values).any():
                    self._numbers[name] = values
        return self._numbers[name]

    def text(self, name: str) -> Cells:
        """Return the column as text, in which each missing cell is blank."""
        content = self._contents[name]
        if isinstance(content, Cells):
            return self._reader.without_marks(content).replace(MISSING_NUMBER, "")
        column = self.labels(name)
        places = np.nan_to_num(column.codes, nan=len(column.labels)).astype(int)
        return Cells.of([*column.labels, ""]).take(places)

    def looks_whole(self, name: str) -> bool:
        """Say whether the column begins with whole numbers."""
        first = self._first_numbers(name)
        return bool(first) and all(number.is_integer() for number in first)

    def holds_dates(self, name: str) -> bool:
        """Say whether the column holds dates or times of day, written as such."""
        content = self._contents[name]
        if isinstance(content, Labelled):
            return holds_dates(Cells.of(content.labels))
        return isinstance(content, Cells) and not self._first_numbers(name) and holds_dates(content)

    def holds_words(self, name: str) -> bool:
        """Say whether the column holds labels without an order, as opposed to numbers or dates."""
        content = self._contents[name]
        if isinstance(content, Labelled):
            return not content.ordered and not self.holds_dates(name)
        if not isinstance(content, Cells) or self._first_numbers(name):
            return False
        return common_unit(content.sample()) is None and not self.holds_dates(name)

    def _first_numbers(self, name: str) -> list[float]:
        content = self._contents[name]
        if isinstance(content, Labelled):
            return []
        if isinstance(content, Cells):
            first = [rough_value(cell) for cell in content.array[:12].to_pylist()]
        else:
            first = content[:12].tolist()
        return [number for number in first if math.isfinite(number)]
