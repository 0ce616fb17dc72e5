"""The columns that could be a table's time, and how each is read as a clock."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from statistics import mode

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.errors import InputError
from tactic.reading.cells import Remarks
from tactic.reading.timing.clocks import DAY, SECONDS, Clock
from tactic.reading.timing.columns import Columns
from tactic.reading.timing.dates import AmbiguousDatesError, calendar_dates, read_dates
from tactic.reading.variables import roles
from tactic.tables.contrasts import places_within
from tactic.tables.names import listed, quoted

_MONTH_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WITHIN_A_DAY = ("hour", "minute", "second")
_CALENDARS = (("year", "month", "day", *_WITHIN_A_DAY), ("year", "quarter"), ("year", "week"))
"""The units that can be given in columns of their own, from the longest to the shortest."""


def named_clock(columns: Columns, names: Sequence[str]) -> Clock:
    """Read the columns that `--time` names, or say why they cannot be read."""
    parts = [_clock(columns, name) for name in names]
    for name, part in zip(names, parts, strict=True):
        for row in columns.rows[np.isnan(part.ticks) & columns.text(name).filled()]:
            raise InputError(
                f"--time: row {row} of {quoted(name)} cannot be read as a time; write a number or a date "
                "such as 2024-01-31, in one form for the whole column"
            )
    if (clock := _joined(parts)) is None:
        raise InputError(
            f"--time: {listed(map(quoted, names))} do not make one time; give one column, a date with its "
            "time of day, or columns named year and quarter, week, or month and day"
        )
    return clock


def likely_clocks(columns: Columns, remarks: Remarks) -> list[Clock]:
    """List the clocks that the names or the cells suggest. A longer unit comes before one that adds to it."""
    single = []
    for name in columns.free:
        try:
            if _may_be_time(columns, name):
                single.append(_clock(columns, name))
        except AmbiguousDatesError as error:
            remarks.warnings.append(f"The rows were not put in order of time, since {error}.")
    single = [clock for clock in single if np.isfinite(clock.ticks).mean() > 0.5]
    by_unit = {clock.unit: clock for clock in reversed(single)}
    groups = [[clock] for clock in single]
    for units in _CALENDARS:
        for count in range(2, len(units) + 1):
            if all(unit in by_unit for unit in units[:count]):
                groups.append([by_unit[unit] for unit in units[:count]])
    hours = [by_unit[unit] for unit in _WITHIN_A_DAY if unit in by_unit]
    for day in (clock for clock in single if clock.is_date or clock.unit == "day"):
        groups += [[day, clock] for clock in single if clock.is_time_of_day]
        groups += [[day, *hours[:count]] for count in range(1, len(hours) + 1)]
    return [clock for clock in map(_joined, groups) if clock is not None]


def counters_within(columns: Columns, subjects: Ints) -> Iterator[Clock]:
    """Yield the columns of any name that count each subject's rows from 0 or 1, in the order of the file."""
    places = places_within(subjects)
    for name in columns.free if places.max() >= 2 else ():
        values = (
            columns.numbers(name) if columns.looks_whole(name) and not roles.names_a_cause(name) else None
        )
        if values is not None and any((values == places + first).all() for first in (0, 1)):
            yield Clock((name,), values, "")


def _may_be_time(columns: Columns, name: str) -> bool:
    if roles.names_a_birth(name):
        return False
    if roles.time_unit(name) is not None or columns.holds_dates(name):
        return True
    if name in columns.index[1:]:  # as in a (subject, time) MultiIndex
        return columns.looks_whole(name)
    values = columns.numbers(name) if roles.may_name_dates(name) else None
    return values is not None and roles.date_numbers(name, values) is not None


def _clock(columns: Columns, name: str) -> Clock:
    """Read one column. A cell that is blank or cannot be read gives NaN."""
    unit = roles.time_unit(name) or ""
    if columns.holds_dates(name):
        return read_dates(name, columns.text(name))
    if (values := columns.numbers(name)) is None:
        return Clock((name,), _numbered_labels(columns, name), unit)
    match roles.date_numbers(name, values):
        case "digits":
            digits = np.where(values < 1e6, 100 * values + 1, values)
            return Clock((name,), calendar_dates(digits // 10_000, digits // 100 % 100, digits % 100))
        case "serial days":
            return Clock((name,), np.round((values - roles.SERIAL_DAY_OF_1970) * DAY))
        case "epoch":
            return Clock((name,), values / 1000 ** np.floor(np.log10(np.nanmax(values) / 1e8) / 3))
    return Clock((name,), values, unit)


def _numbered_labels(columns: Columns, name: str) -> Floats:
    """Read labels such as `V3`, `Week 12` or `March`, or else those of an ordered categorical."""
    column = columns.labels(name)
    found = [re.fullmatch(r"(\D*?)(\d+(?:\.\d+)?)(\D*)", label.casefold()) for label in column.labels]
    forms = [match and (match[1], match[3]) for match in found]
    usual = mode(forms or [None])
    numbers = [float(a[2]) if a and form == usual else np.nan for a, form in zip(found, forms, strict=True)]
    for place, label in enumerate(column.labels):
        with suppress(ValueError):
            numbers[place] = 1 + _MONTH_NAMES.index(label[:3].casefold())
    if column.ordered and np.isnan(numbers).any():
        return column.codes
    return np.array([*numbers, np.nan])[np.nan_to_num(column.codes, nan=-1).astype(int)]


def _joined(parts: list[Clock]) -> Clock | None:
    """Make one clock of several columns, or return None if they do not add up to a time."""
    if len(parts) == 1:
        return parts[0]
    names = tuple(name for part in parts for name in part.names)
    ticks = {"time of day" if part.is_time_of_day else part.unit: part.ticks for part in parts}
    if len(ticks) < len(parts):
        return None
    seconds = ticks.pop("time of day", 0) + sum(ticks.pop(unit, 0) * SECONDS[unit] for unit in _WITHIN_A_DAY)
    if ticks.keys() == {None}:
        return replace(next(part for part in parts if part.is_date), names=names, ticks=ticks[None] + seconds)
    if ticks.keys() == {"day"}:
        return Clock(names, ticks["day"] * DAY + seconds, in_parts=True)
    if "year" not in ticks:
        return None
    year = ticks.pop("year")
    if ticks.keys() == {"week"}:
        return Clock(names, _weeks_before(year, ticks["week"]) + ticks["week"], "week")
    if ticks.keys() not in ({"quarter"}, {"month"}, {"month", "day"}):
        return None
    year = np.where(year < 100, year + np.where(year < 69, 2000, 1900), year)
    month = ticks["month"] if "month" in ticks else 3 * ticks["quarter"] - 2
    return Clock(names, calendar_dates(year, month, ticks.get("day", 1)) + seconds, in_parts=True)


def _weeks_before(year: Floats, week: Floats) -> Floats:
    """Count the weeks of the earlier years. A year has 52, unless the table shows a 53rd."""
    return 52 * year + np.searchsorted(np.unique(year[week == 53]), year)
