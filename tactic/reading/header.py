"""Which row holds the names, if any does, and where the data begins."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.reading.spelling import is_missing, rough_value
from tactic.reading.survey import Survey
from tactic.tables.names import listed, quoted

_UNIT = re.compile(
    r"(?i)[(\[].*[)\]]|.{0,6}[/%\u00b0\u00b2\u00b3\u00b5\u03bc].{0,6}|-+|units?|years?|yrs?|days?|hours?|min|sec|count|"
    r"[kmcnu]?(g|m|l|s|mol|pa|hz|v|w|j)|mmhg|bpm|pp[mb]|a\.?u\.?|usd|eur|deg ?[cf]?|lbs?|ft|in"
)


@dataclass(frozen=True)
class Header:
    """Rows are counted from 0."""

    row: int | None
    names: list[str]
    start: int
    """The first row of data."""


def find_header(survey: Survey, chosen: int | Literal["none"] | None) -> Header:
    rows = survey.rows
    if isinstance(chosen, int):
        if chosen > len(rows) or not any(rows[chosen - 1]):
            raise InputError(f"--header {chosen}: that row is empty, or is not among the first {len(rows)}")
        units = chosen < len(rows) and survey.is_labels(rows[chosen]) and _is_units(rows[chosen])
        return Header(chosen - 1, rows[chosen - 1], chosen + units)
    if not survey.units:
        top = next((place for place, row in enumerate(rows) if survey.is_wide(row)), 0)
        named = chosen is None and not _recurs(rows[top], rows[top + 1 :])
        return Header(top, rows[top], top + 1) if named else Header(None, [], top)

    first = survey.first_data_row()
    labels = _label_rows(survey, first)
    if labels:
        return Header(None, [], labels[-1] + 1) if chosen else _among_labels(survey, labels[-1])
    top = min(first, len(rows) - 1)
    while top and _may_be_record(survey, rows[top - 1]):
        top -= 1
    if chosen is None and _numbers_are_names(survey, top):
        return Header(top, rows[top], top + 1)
    if chosen is None and top and _may_be_names(survey, rows[top - 1]):
        # Names that are too few for the data are still names: the caller finds that they do not fit.
        return Header(top - 1, rows[top - 1], top)
    return Header(None, [], top)


def _label_rows(survey: Survey, stop: int) -> list[int]:
    """The rows of words above row `stop`, less long titles, and less records that hold words like <LOD."""
    rows, labels = survey.rows, []
    names_above = numbers_above = False
    for place, row in enumerate(rows[:stop]):
        numbers, filled = survey.count(row)[0], sum(map(bool, row))
        censored = any(cell.startswith(tuple("<>\u2264\u2265")) for cell in row)
        repeats = not (_is_distinct(row) or _is_units(row))
        record = names_above and (numbers_above or numbers > 0 or censored or repeats)
        title = filled > survey.width and place + 1 < len(rows) and not any(rows[place + 1])
        if survey.is_labels(row) and not (record or title):
            labels.append(place)
            names_above = filled >= survey.width and not (numbers or repeats or row[0].endswith(":"))
        numbers_above = names_above and (numbers_above or numbers > 0)
        names_above = names_above and filled > 0
    return labels


def _may_be_names(survey: Survey, row: list[str]) -> bool:
    if sum(map(bool, row)) > 1:
        return not row[0].endswith(":")
    # One name over rows such as 12,5 is one column with decimal commas.
    whole = all(cell.lstrip("-").isdigit() for other in survey.body for cell in other if cell)
    return bool(row[0]) and survey.delimiter == "," and survey.width == 2 and whole


def _may_be_record(survey: Survey, row: list[str]) -> bool:
    numbers, words = survey.count(row)
    return numbers > words or (words == 0 and survey.is_wide(row))


def _recurs(row: list[str], later: list[list[str]]) -> bool:
    """Whether most cells of `row` appear again below, as answers do and names do not."""
    again = [any(other[place] == cell for other in later) for place, cell in enumerate(row) if cell]
    return sum(again) > len(again) / 2


def _among_labels(survey: Survey, last: int) -> Header:
    """`last` is the lowest row of words: the names, or the units under them."""
    rows, row = survey.rows, last
    if row and survey.is_labels(rows[row - 1]) and _is_units(rows[row]) and _is_distinct(rows[row - 1]):
        row -= 1
    names = rows[row]
    if row and not _is_distinct(names) and sum(map(bool, rows[row - 1])) > 1:
        groups = list(rows[row - 1])
        for place in range(1, len(groups)):
            groups[place] = groups[place] or groups[place - 1]
        names = [f"{group} {name}" if name else "" for group, name in zip(groups, names, strict=True)]
    # A sparse row of units is not a row of labels, and neither is the rule of a Markdown table.
    below = [cell for cell in rows[last + 1] if cell] if last + 1 < len(rows) else []
    marks = any(len(cell) > 2 or not is_missing(cell) for cell in below)
    sparse_units = marks and all(
        _UNIT.fullmatch(cell) and not is_missing(cell.strip("-") or "x") for cell in below
    )
    return Header(row, names, last + 1 + (sparse_units and survey.count(rows[last + 1])[0] == 0))


def _is_distinct(row: list[str]) -> bool:
    cells = [cell for cell in row if cell]
    return len(set(cells)) == len(cells)


def _is_units(row: list[str]) -> bool:
    cells = [cell for cell in row if cell]
    return sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= len(cells) / 2


def _numbers_are_names(survey: Survey, top: int) -> bool:
    """Judge a first row of numbers by how unlike the rows below it is. One sign alone is not enough."""
    row = survey.rows[top]
    places = [place for place in survey.units if np.isfinite(rough_value(row[place]))]
    body = np.array([[rough_value(other[place]) for place in places] for other in survey.rows[top + 1 :]])
    body = body[np.isfinite(body).all(axis=1)] if body.size else body
    if not places or len(body) < 3:
        return False
    values = np.array([rough_value(row[place]) for place in places])
    words = survey.count(row)[1] > 0
    if len(set(values)) < len(values) and not words:
        return False
    steps = np.diff(values)
    counting = len(values) > 1 and values[0] in (0, 1) and bool((steps == 1).all())
    even = len(values) > 3 and bool(np.allclose(steps, steps[0]))
    rising = len(values) > 2 and bool((steps > 0).all() or (steps < 0).all())
    usual = np.mean((np.sign(np.diff(body, axis=1)) == np.sign(steps)).all(axis=1)) > 0.3
    ordered = counting or (rising and not usual)
    whole, far = _oddly_whole(values, body), _far_outside(values, body)
    if words + whole + far + ordered >= 2 or (ordered and len(values) >= (6 if counting else 10)):
        return True
    outside = ((values < body.min(axis=0)) | (values > body.max(axis=0))).mean() > 0.5
    if words or whole or far or counting or (ordered and (even or outside or len(values) >= 7)):
        raise InputError(
            f"row {top + 1} ({listed((quoted(cell) for cell in row if cell), 4)}) could be column names or "
            f"data; say which with --header {top + 1} or --header none"
        )
    return False


def _oddly_whole(values: Floats, body: Floats) -> bool:
    chance = (((body % 1 == 0).sum(axis=0) + 0.2) / (len(body) + 0.2)).prod()
    return bool((values % 1 == 0).all() and chance < 1e-3)


def _far_outside(values: Floats, body: Floats) -> bool:
    low, high = body.min(axis=0), body.max(axis=0)
    return bool(np.mean((values < 2 * low - high) | (values > 2 * high - low)) > 0.5)
