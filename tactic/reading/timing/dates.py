"""Dates and times of day as people and programs write them, read as seconds since 1970."""

import re

import numpy as np
import pandas as pd

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.reading.cells import Cells
from tactic.reading.timing.clocks import Clock, evenness, runs_one_way
from tactic.tables.names import quoted

_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST = "day first", "month first", "year first"
_FORMATS = {
    **dict.fromkeys(("%Y %m %d", "%Y%m%d", "%Y %m", "%m %Y", "%Y m %m", "%G w %V %u"), ""),
    **dict.fromkeys(("%d %b %Y", "%d %b %y", "%b %d %Y", "%b %d %y", "%Y %b %d"), ""),
    **dict.fromkeys(("%b %Y", "%b %y", "%Y %b"), ""),
    **dict.fromkeys(("%d %m %Y", "%d %m %y"), _DAY_FIRST),
    **dict.fromkeys(("%m %d %Y", "%m %d %y"), _MONTH_FIRST),
    "%y %m %d": _YEAR_FIRST,
}
"""The forms of a date once `_plain` has spelt it, each with what to call it if it has a rival."""
_TIME_OF_DAY = r"(?s)^(.*?)(?:(?:^|[ T,_]+)([0-9]{1,2}:[0-9]{2}.*))?$"
_CLEARLY_EVEN = 0.8


class AmbiguousDatesError(InputError):
    """Nothing in a column of dates shows whether the day or the month comes first."""


def read_dates(name: str, cells: Cells) -> Clock:
    """Read dates, times of day or both. A cell that is blank or cannot be read gives NaN."""
    days, places = _distinct(cells.replace(_TIME_OF_DAY, r"\1"))
    seconds = _seconds_of_day(cells.replace(_TIME_OF_DAY, r"\2"))
    if not any(days):
        return Clock((name,), np.where(cells.filled(), seconds, np.nan))
    plain = list(map(_plain, days))
    parsed = {form: _seconds(pd.to_datetime(plain, format=form, errors="coerce")) for form in _FORMATS}
    most = max(np.isfinite(dates).sum() for dates in parsed.values())
    readings = [
        Clock((name,), dates[places] + seconds, remark=_FORMATS[form])
        for form, dates in parsed.items()
        if np.isfinite(dates).sum() == most
    ]
    if len(readings) == 1 or not most:
        return Clock((name,), readings[0].ticks)
    return _likeliest(readings, dotted=any("." in day for day in days))


def _likeliest(readings: list[Clock], dotted: bool) -> Clock:
    """Choose the reading whose dates are evenly spaced, or else the one in whose order the file is."""
    shares = [evenness(reading, None) for reading in readings]
    if max(shares) >= _CLEARLY_EVEN:
        readings = [reading for reading, share in zip(readings, shares, strict=True) if share == max(shares)]
    readings = [reading for reading in readings if runs_one_way(reading.ticks, None)] or readings
    first, *rivals = [reading for reading in readings if reading.remark != _YEAR_FIRST] or readings
    order = np.argsort(first.ticks, kind="stable")
    if not dotted and any((np.argsort(rival.ticks, kind="stable") != order).any() for rival in rivals):
        raise AmbiguousDatesError(
            f"the dates in {quoted(first.names[0])} could have the day or the month first; write them year "
            "first, as in 2024-01-31"
        )
    return first


def _plain(day: str) -> str:
    """Spell a date as numbers and short words with single spaces, without its weekday."""
    parts = re.findall(r"\d+|[a-z]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", day.casefold()))
    text = " ".join(
        part if part.isdigit() else part[:3]
        for part in parts
        if not re.match("mon|tue|wed|thu|fri|sat|sun", part)
    )
    if quarter := re.fullmatch(r"(\d{4} )?q ([1-4])( \d{4})?", text):
        return f"{(quarter[1] or quarter[3] or '').strip()} {3 * int(quarter[2]) - 2}"
    return f"{text} 1" if re.fullmatch(r"\d{4} w \d+", text) else text


def _seconds_of_day(cells: Cells) -> Floats:
    """Return the seconds from midnight, in UTC where a zone is given. A blank is midnight."""
    times, places = _distinct(cells)
    # Readings at one local hour are whole days apart, even where summer time begins.
    if len({re.sub(r" ?(Z|[+-][\d:]+)$", "", time) for time in times} - {""}) <= 1:
        return np.zeros(len(places))
    # Some loggers end a day at 24:00, which pandas does not read.
    late = np.array([time.startswith("24:") for time in times])
    stamps = [
        f"1970-01-0{1 + next_day} {re.sub('^24:', '00:', time)}".strip()
        for time, next_day in zip(times, late, strict=True)
    ]
    return _seconds(pd.to_datetime(stamps, format="mixed", errors="coerce", utc=True).tz_localize(None))[
        places
    ]


def _distinct(cells: Cells) -> tuple[list[str], np.ndarray]:
    encoded = cells.array.dictionary_encode()
    return encoded.dictionary.to_pylist(), np.from_dlpack(encoded.indices)


def _seconds(dates: pd.DatetimeIndex) -> Floats:
    return np.asarray((dates.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "s"))


def calendar_dates(year: Floats, month: Floats | float, day: Floats | float) -> Floats:
    """Return the seconds since 1970 of each date, and NaN for one that the calendar does not have."""
    parts = pd.DataFrame({"year": year, "month": month, "day": day})
    return _seconds(pd.DatetimeIndex(pd.to_datetime(parts, errors="coerce")))
