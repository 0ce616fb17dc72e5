"""Which row holds the names, if any does, and where the data begins. Rows are counted from 0."""

import re
from typing import Literal

import numpy as np

from tactic.errors import InputError
from tactic.reading.cells import Grid
from tactic.reading.limits import HEAD_ROWS
from tactic.reading.numbers import common_unit, is_missing, rough_value, unit_of

Row = tuple[str, ...]
_UNIT = re.compile(
    r"(?i)[(\[].*[)\]]|.{0,6}[/%\u00b0\u00b2\u00b3\u00b5\u03bc].{0,6}|-+|units?|years?|yrs?|days?|hours?|min|sec|"
    r"count|[kmcnu]?(g|m|l|s|mol|pa|hz|v|w|j)|mmhg|bpm|pp[mb]|a\.?u\.?|usd|eur|deg ?[cf]?|lbs?|ft|in|"
    r"[$\u20ac\u00a3\u00a5]|yyyy-mm-dd|dd\.mm\.yyyy"
)
_READOUT = re.compile(
    r"(?i)([<>\u2264\u2265]|not? |below ).*|n\.?[dq]\.?|b[dq]l|[blu]?lo[dq]|err(or)?|fail(ed)?|trace|unknown"
)
"""What instruments and people write in place of a number."""


class Head:
    """Holds a grid's first `rows`, how many columns its data fills, and the numeric columns' `units`."""

    def __init__(self, grid: Grid) -> None:
        self.rows = grid.rows(0, HEAD_ROWS)
        filled = [row for row in self.rows if any(row)]
        body = enumerate(zip(*filled[len(filled) // 3 :][-40:], strict=True))
        used = [(place, column) for place, column in body if sum(map(bool, column)) > len(column) / 4]
        self.units = {place: unit for place, column in used[:80] if (unit := common_unit(column)) is not None}
        self.width = len(used)

    def count(self, row: Row) -> tuple[int, int]:
        """Count the numbers and the words that `row` has in the numeric columns."""
        fits = [unit_of(row[at]) in ("", unit) for at, unit in self.units.items() if not is_missing(row[at])]
        return sum(fits), len(fits) - sum(fits)

    def is_wide(self, row: Row) -> bool:
        """Say whether `row` fills more than half of the table's columns."""
        return sum(map(bool, row)) > self.width / 2

    def is_data(self, row: Row) -> bool:
        """Say whether `row` looks like a record."""
        return self.count(row)[0] > len(self.units) / 2 if self.units else self.is_wide(row)

    def is_units(self, row: Row) -> bool:
        """Say whether `row` holds the columns' units."""
        cells = [cell for cell in row if cell and (not is_missing(cell) or cell.startswith("--"))]
        units = sum(bool(_UNIT.fullmatch(cell)) for cell in cells)
        return 2 * units >= max(1, len(cells)) and not self.count(row)[0]


def find_header(head: Head, chosen: int | Literal["none"] | None) -> tuple[int | None, int]:
    """Find the row of names, if there is one, and the first row of data."""
    rows, filled = head.rows, [place for place, row in enumerate(head.rows) if any(row)]
    if isinstance(chosen, int) and chosen - 1 not in filled:
        raise InputError(f"--header {chosen}: that row is empty, or is not among the first {len(rows)}")
    survey = _survey_header(head, filled)
    if survey and chosen is None:
        return survey
    if survey and isinstance(chosen, int) and chosen <= survey[1]:
        return chosen - 1, survey[1]
    runs = (filled[at : at + length] for length in (3, 1) for at in range(len(filled) - length + 1))
    top = next((run[0] for run in runs if all(head.is_data(rows[place]) for place in run)), len(rows) - 1)
    names = chosen - 1 if isinstance(chosen, int) else _row_of_words(head, top)
    if names is not None:
        units = bool(head.units) and any(map(head.is_units, rows[names + 1 : names + 2]))
        return None if chosen == "none" else names, names + 1 + units
    while top and head.count(above := rows[top - 1])[0] + head.is_wide(above) > 2 * head.count(above)[1]:
        top -= 1
    if chosen is None and (_numbers_are_names if head.units else _words_are_names)(head, top):
        return top, top + 1
    # Names that are too few for the data are still names, as one is over whole numbers such as 12,5.
    whole = head.width == 2 and all(cell.lstrip("-").isdigit() for cell in rows[top])
    if chosen is None and top and sum(map(bool, rows[top - 1])) + whole > 1 and rows[top - 1][0][-1:] != ":":
        return top - 1, top
    return None, top


def _survey_header(head: Head, filled: list[int]) -> tuple[int, int] | None:
    """Find names with the questions' texts or import ids below them, as Qualtrics and its like write."""
    rows = head.rows
    wide = [place for place in filled[:10] if head.is_wide(rows[place])]
    for at, place in enumerate(wide[1:], 1):
        if any(re.match(r"""\{\s*["']ImportId""", cell) for cell in rows[place]):
            return wide[max(at - 2, 0)], place + 1
    if len(wide) < 2 or wide[1] != wide[0] + 1 or any(head.count(rows[place])[0] for place in wide[:2]):
        return None
    names, texts = rows[wide[0]], rows[wide[1]]
    pairs = [(name, text) for name, text in zip(names, texts, strict=True) if text]
    codes = len({name for name, _ in pairs} - {""}) == len(pairs) and sum(" " in a for a, _ in pairs) <= 1
    questions = sum(text.endswith("?") or text.count(" ") >= 2 for _, text in pairs)
    echoes = sum(name.casefold() == text.replace(" ", "").casefold() for name, text in pairs)
    fills_numbers = all(texts[place] and not _READOUT.fullmatch(texts[place]) for place in head.units)
    if codes and questions and 2 * (questions + echoes) > len(pairs) and fills_numbers:
        return None if _has_answers(head, wide[1]) else (wide[0], wide[1] + 1)
    return None


def _row_of_words(head: Head, stop: int) -> int | None:
    """The last row of words above `stop`. Under a full row of names, only another full one counts."""
    rows, found, settled = head.rows, None, False
    for place, row in enumerate(rows[:stop]):
        (numbers, words), cells = head.count(row), [cell for cell in row if cell]
        full = not numbers and len(set(cells)) == len(cells) and all(row[at] for at in head.units if at)
        title = row[0].startswith("sep=") or (len(cells) > head.width and not any(rows[place + 1]))
        codes = "".join(rows[place - 1]).islower() and all(re.fullmatch("[A-Z]{,4}", cell) for cell in row)
        record = codes or any(_READOUT.fullmatch(row[at]) for at in head.units) or head.is_units(row)
        second = full and found == place - 1 and not record and not _has_answers(head, place)
        if not cells:
            settled = False
        elif head.is_wide(row) and words >= max(1, numbers) and not (title or (settled and not second)):
            found, settled = place, full and not row[0].endswith(":")
    return found


def _has_answers(head: Head, place: int) -> bool:
    """Whether a cell of that row comes again below it, other than in a repeat of the whole row."""
    row = head.rows[place]
    others = (other for other in head.rows[place + 1 :] if other != row)
    return any(a == b != "" for other in others for a, b in zip(row, other, strict=True))


def _words_are_names(head: Head, top: int) -> bool:
    """Answers appear again in their column, and names do not."""
    again = [column[0] in column[1:] for column in zip(*head.rows[top:], strict=True) if column[0]]
    return sum(again) <= len(again) / 2


def _numbers_are_names(head: Head, top: int) -> bool:
    """Judge a first row of numbers by how unlike the rows below it is. One sign alone is not enough."""
    grid = np.array([[rough_value(row[place]) for place in head.units] for row in head.rows[top:]])
    grid = grid[:, np.abs(grid[0]) < 1e100]
    values, body = grid[0], grid[1:][(np.abs(grid[1:]) < 1e100).all(axis=1)]
    words = head.count(head.rows[top])[1] > 0
    if not len(values) or len(body) < 3 or (len(set(values)) < len(values) and not words):
        return False
    steps, low, high = np.diff(values), body.min(axis=0), body.max(axis=0)
    counting = len(values) > 1 and values[0] in (0, 1) and bool((steps == 1).all())
    usual = np.mean((np.sign(np.diff(body, axis=1)) == np.sign(steps)).all(axis=1)) > 0.3
    ordered = counting or bool(len(values) > 2 and abs(np.sign(steps).sum()) == len(steps) and not usual)
    chance_of_whole = (((body % 1 == 0).sum(axis=0) + 0.2) / (len(body) + 0.2)).prod()
    whole = bool((values % 1 == 0).all() and chance_of_whole < 1e-3)
    far = bool(np.mean((values < 2 * low - high) | (values > 2 * high - low)) > 0.5)
    if words + whole + far + ordered >= 2 or (ordered and len(values) >= (6 if counting else 10)):
        return True
    even = len(values) >= 7 or (len(values) > 3 and np.allclose(steps, steps[0]))
    outside = np.mean((values < low) | (values > high)) > 0.5
    if words or whole or far or counting or (ordered and (even or outside)):
        raise InputError(f"row {top + 1} could be column names or data; give --header {top + 1} or none")
    return False
