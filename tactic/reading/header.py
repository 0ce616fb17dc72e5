"""Which row holds the names, if any does, and where the data begins."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from tactic.errors import InputError
from tactic.reading.cells import Grid
from tactic.reading.limits import HEAD_ROWS
from tactic.reading.numbers import is_missing, rough_value, unit_of
from tactic.tables.names import listed, quoted

_UNIT = re.compile(
    r"(?i)[(\[].*[)\]]|.{0,6}[/%\u00b0\u00b2\u00b3\u00b5\u03bc].{0,6}|-+|units?|years?|yrs?|days?|hours?|min|sec|count|"
    r"[kmcnu]?(g|m|l|s|mol|pa|hz|v|w|j)|mmhg|bpm|pp[mb]|a\.?u\.?|usd|eur|deg ?[cf]?|lbs?|ft|in"
)
_READOUT = re.compile(
    r"(?i)[<>\u2264\u2265].*|n\.?[dq]\.?|b[dq]l|[blu]?lo[dq]|err(or)?|fail(ed)?|trace|unknown|not? .*|below .*"
)
"""What instruments and people write in place of a number."""
_JUDGED_ROWS = _JUDGED_COLUMNS = 40


@dataclass(frozen=True)
class Head:
    """What the first rows of a grid show: which columns hold numbers, and which rows look like data."""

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


@dataclass(frozen=True)
class Header:
    """Rows are counted from 0."""

    row: int | None
    names: list[str]
    start: int
    """The first row of data."""


def find_header(head: Head, chosen: int | Literal["none"] | None) -> Header:
    rows = head.rows
    if isinstance(chosen, int):
        if chosen > len(rows) or not any(rows[chosen - 1]):
            raise InputError(f"--header {chosen}: that row is empty, or is not among the first {len(rows)}")
        units = chosen < len(rows) and head.is_labels(rows[chosen]) and _is_units(rows[chosen])
        return Header(chosen - 1, rows[chosen - 1], chosen + units)
    if not head.units:
        top = next((place for place, row in enumerate(rows) if head.is_wide(row)), 0)
        named = chosen is None and not _recurs(rows[top], rows[top + 1 :])
        return Header(top, rows[top], top + 1) if named else Header(None, [], top)

    first = head.first_data_row()
    labels = _label_rows(head, first)
    if labels:
        return Header(None, [], labels[-1] + 1) if chosen else _among_labels(head, labels[-1])
    top = min(first, len(rows) - 1)
    while top and _may_be_record(head, rows[top - 1]):
        top -= 1
    if chosen is None and _numbers_are_names(head, top):
        return Header(top, rows[top], top + 1)
    if chosen is None and top and _may_be_names(head, rows[top - 1]):
        # Names that are too few for the data are still names: the caller finds that they do not fit.
        return Header(top - 1, rows[top - 1], top)
    return Header(None, [], top)


def _label_rows(head: Head, stop: int) -> list[int]:
    """The rows of words above row `stop`, less long titles, and less records that hold words like <LOD."""
    rows, labels = head.rows, []
    names_above = numbers_above = False
    for place, row in enumerate(rows[:stop]):
        numbers, filled = head.count(row)[0], sum(map(bool, row))
        repeats = not (_is_distinct(row) or _is_units(row))
        record = names_above and (numbers_above or numbers > 0 or repeats or _has_readouts(head, place))
        title = filled > head.width and place + 1 < len(rows) and not any(rows[place + 1])
        if head.is_labels(row) and not (record or title):
            labels.append(place)
            names_above = filled >= head.width and not (numbers or repeats or row[0].endswith(":"))
        numbers_above = names_above and (numbers_above or numbers > 0)
        names_above = names_above and filled > 0
    return labels


def _has_readouts(head: Head, place: int) -> bool:
    """Whether a row of words right under names stands for measurements, and is no second row of names."""
    row, above = head.rows[place], "".join(head.rows[place - 1])
    words = [row[at] for at in head.units if row[at]]
    codes = all(word.isupper() and word.isalpha() and len(word) <= 4 for word in words) and above.islower()
    return not _is_units(row) and (codes or any(map(_READOUT.fullmatch, words)))


def _may_be_names(head: Head, row: list[str]) -> bool:
    if sum(map(bool, row)) > 1:
        return not row[0].endswith(":")
    # One name over rows such as 12,5 is one column with decimal commas.
    whole = all(cell.lstrip("-").isdigit() for other in head.body for cell in other if cell)
    return bool(row[0]) and head.delimiter == "," and head.width == 2 and whole


def _may_be_record(head: Head, row: list[str]) -> bool:
    numbers, words = head.count(row)
    return numbers > words or (words == 0 and head.is_wide(row))


def _recurs(row: list[str], later: list[list[str]]) -> bool:
    """Whether most cells of `row` appear again below, as answers do and names do not."""
    again = [any(other[place] == cell for other in later) for place, cell in enumerate(row) if cell]
    return sum(again) > len(again) / 2


def _among_labels(head: Head, last: int) -> Header:
    """`last` is the lowest row of words: the names, or the units under them."""
    rows, row = head.rows, last
    if row and head.is_labels(rows[row - 1]) and _is_units(rows[row]) and _is_distinct(rows[row - 1]):
        row -= 1
    names = rows[row]
    if row and not _is_distinct(names) and sum(map(bool, rows[row - 1])) > 1:
        groups = list(rows[row - 1])
        for place in range(1, len(groups)):
            groups[place] = groups[place] or groups[place - 1]
        names = [f"{a} {b}" if b and a != b else b for a, b in zip(groups, names, strict=True)]
    # A sparse row of units is not a row of labels, and neither is the rule of a Markdown table.
    below = [cell for cell in rows[last + 1] if cell] if last + 1 < len(rows) else []
    marks = any(len(cell) > 2 or not is_missing(cell) for cell in below)
    sparse_units = marks and all(
        _UNIT.fullmatch(cell) and not is_missing(cell.strip("-") or "x") for cell in below
    )
    return Header(row, names, last + 1 + (sparse_units and head.count(rows[last + 1])[0] == 0))


def _is_distinct(row: list[str]) -> bool:
    cells = [cell for cell in row if cell]
    return len(set(cells)) == len(cells)


def _is_units(row: list[str]) -> bool:
    cells = [cell for cell in row if cell]
    return sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= len(cells) / 2


def _numbers_are_names(head: Head, top: int) -> bool:
    """Judge a first row of numbers by how unlike the rows below it is. One sign alone is not enough."""
    row = head.rows[top]
    places = [place for place in head.units if abs(rough_value(row[place])) < 1e100]
    body = np.array([[rough_value(other[place]) for place in places] for other in head.rows[top + 1 :]])
    body = body[(np.abs(body) < 1e100).all(axis=1)] if body.size else body
    if not places or len(body) < 3:
        return False
    values = np.array([rough_value(row[place]) for place in places])
    words = head.count(row)[1] > 0
    if len(set(values)) < len(values) and not words:
        return False
    steps = np.diff(values)
    counting = len(values) > 1 and values[0] in (0, 1) and bool((steps == 1).all())
    even = len(values) > 3 and bool(np.allclose(steps, steps[0]))
    rising = len(values) > 2 and bool((steps > 0).all() or (steps < 0).all())
    usual = np.mean((np.sign(np.diff(body, axis=1)) == np.sign(steps)).all(axis=1)) > 0.3
    ordered = counting or (rising and not usual)
    low, high = body.min(axis=0), body.max(axis=0)
    chance_of_whole = (((body % 1 == 0).sum(axis=0) + 0.2) / (len(body) + 0.2)).prod()
    whole = bool((values % 1 == 0).all() and chance_of_whole < 1e-3)
    far = bool(np.mean((values < 2 * low - high) | (values > 2 * high - low)) > 0.5)
    if words + whole + far + ordered >= 2 or (ordered and len(values) >= (6 if counting else 10)):
        return True
    outside = ((values < low) | (values > high)).mean() > 0.5
    if words or whole or far or counting or (ordered and (even or outside or len(values) >= 7)):
        raise InputError(
            f"row {top + 1} ({listed((quoted(cell) for cell in row if cell), 4)}) could be column names or "
            f"data; say which with --header {top + 1} or --header none"
        )
    return False
