"""What the first rows of a grid show: which columns hold numbers, and which rows look like data."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

from tactic.reading.raw import HEAD_ROWS, Grid
from tactic.reading.spelling import is_missing, unit_of

_JUDGED_ROWS = 40
_JUDGED_COLUMNS = 40


@dataclass(frozen=True)
class Survey:
    rows: list[list[str]]
    body: list[list[str]]
    """The later of those rows, which are data if any are."""
    units: dict[int, str]
    """The numeric columns, each with the unit that its cells carry."""
    width: int
    """How many columns the body fills."""
    delimiter: str | None

    @classmethod
    def of(cls, grid: Grid) -> Self:
        rows = grid.rows(0, HEAD_ROWS)
        filled = [row for row in rows if any(row)]
        body = filled[len(filled) // 3 :][-_JUDGED_ROWS:]
        units: dict[int, str] = {}
        width = 0
        for place, column in enumerate(zip(*body, strict=True)):
            width += sum(map(bool, column)) > len(column) / 4
            cells = [cell for cell in column if not is_missing(cell)] if len(units) < _JUDGED_COLUMNS else []
            for unit, count in Counter(map(unit_of, cells)).most_common(1):
                if unit is not None and count > len(cells) / 2 and count > len(column) / 4:
                    units[place] = unit
        return cls(rows, body, units, width, grid.delimiter)

    def count(self, row: list[str]) -> tuple[int, int]:
        """How many numbers and how many words `row` has in the numeric columns."""
        numbers = [
            unit_of(row[at]) in ("", unit) for at, unit in self.units.items() if not is_missing(row[at])
        ]
        return sum(numbers), len(numbers) - sum(numbers)

    def is_wide(self, row: list[str]) -> bool:
        return sum(map(bool, row)) > self.width / 2

    def is_data(self, row: list[str]) -> bool:
        return self.count(row)[0] > len(self.units) / 2

    def is_labels(self, row: list[str]) -> bool:
        numbers, words = self.count(row)
        return self.is_wide(row) and words >= max(1, numbers) and not row[0].startswith("sep=")

    def is_note(self, row: list[str]) -> bool:
        """Whether `row` is a remark in one or two cells, not a record."""
        cells = [cell for cell in row if cell]
        numbers, words = self.count(row)
        if not self.units:
            return len(cells) == 1 and self.width > 2
        sentence = words > 0 or (len(cells) == 1 and (" " in cells[0] or not cells[0][0].isalnum()))
        return numbers == 0 and sentence and len(cells) <= max(1, self.width // 2)

    def first_data_row(self) -> int:
        """The start of the first run of three rows of numbers; failing that, of a shorter run."""
        filled = [place for place, row in enumerate(self.rows) if any(row)]
        for length in (3, 1):
            for start in range(len(filled) - length + 1):
                if all(self.is_data(self.rows[place]) for place in filled[start : start + length]):
                    return filled[start]
        return next((place for place in filled if self.count(self.rows[place])[0]), len(self.rows))
