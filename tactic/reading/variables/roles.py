"""Columns that label rows and do not measure them: indexes, identifiers and dates."""

import re

import numpy as np

from tactic.arrays import Floats
from tactic.reading.cells import Cells

_ID_WORDS = {"id", "uuid", "guid", "identifier", "barcode"}
_UNITS_OF_STUDY = "subject|patient|participant|respondent|sample|specimen|record|case|user|customer|row|obs"
_ID_NAME = re.compile(
    rf"({_UNITS_OF_STUDY}) ?(id|no|nr|num|number|code)|subject|patient|participant|zip( ?code)?"
)
_SERIAL_NAME = re.compile(rf"{_UNITS_OF_STUDY}|idx|serial( no| number)?|unnamed \d+|")
_MAYBE_SERIAL_NAME = re.compile(r"index|key|no|nr|number")
"""These can also name a measurement, as NO does."""
_QUANTITY_WORDS = {"age", "dose", "concentration", "temperature", "depth", "distance", "size"}
_DAY = r"[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.]([0-9]{4}|[0-9]{2})"
_MONTH_NAME = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_MONTH = rf"[0-9]{{4}}[-/][0-9]{{2}}|([0-9]{{1,2}}[ -])?{_MONTH_NAME}[ ,-]+[0-9]+"
_DATE = re.compile(rf"(?i)({_DAY}|{_MONTH}|[0-9]{{1,2}}:[0-9]{{2}})([ T,:].*)?$")
_DATE_WORDS = {"date", "datum", "fecha", "timestamp", "datetime"}
_DAY_NUMBERS = ((10_000, 80_000), (19_000_101, 21_001_231))
"""A spreadsheet's serial days, and dates written as 20240131."""
_EPOCH_NUMBERS = ((5e8, 4e9), (5e11, 4e12), (5e17, 4e18))


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def has_identifier_name(name: str) -> bool:
    """Say whether a column's name is that of an identifier, such as `PatientID`."""
    words = _words(name)
    return bool(_ID_WORDS & {*words[:1], *words[-1:]} or _ID_NAME.fullmatch(" ".join(words)))


def holds_dates(cells: Cells) -> bool:
    """Say whether most of the cells are dates or times of day."""
    sample = cells.take(np.flatnonzero(cells.filled())).sample()
    return 2 * sum(map(bool, map(_DATE.match, sample))) > len(sample)


def label_role(name: str, values: Floats, unnamed: bool) -> str | None:
    """Say what kind of label a column of numbers is, or return None if it is a measurement."""
    present = values[~np.isnan(values)]
    words, low, high = _words(name), present.min(), present.max()
    ranges = _EPOCH_NUMBERS if {"time", "at", "ts", "epoch", *_DATE_WORDS} & set(words) else ()
    if any(a <= low and high <= b for a, b in ranges + (_DAY_NUMBERS if _DATE_WORDS & set(words) else ())):
        return "dates"
    if max(-low, high) > 1e19 or low % 1 or (present != present.round()).any():
        return None
    if ((present == low) | (present == high)).all():
        return None
    if has_identifier_name(name):
        return "an identifier"
    phrase, steps = " ".join(words), np.diff(present)
    counts_up = (steps == 1).all() and (name == "x0" or (low in (0, 1) and not _QUANTITY_WORDS & set(words)))
    in_sequence = (steps > 0).all() or high - low + 1 == len(present)
    serial = _SERIAL_NAME.fullmatch(phrase) or (in_sequence and _MAYBE_SERIAL_NAME.fullmatch(phrase))
    distinct = (unnamed or serial) and len(np.unique(present)) == len(present)
    return "a row index" if counts_up or distinct else None
