"""Columns that label rows and do not measure them: indexes, identifiers and dates."""

import re

import numpy as np

from tactic.arrays import Floats
from tactic.reading.cells import Cells
from tactic.reading.raw import Column
from tactic.reading.spelling import DATE

_ID_WORDS = {"id", "uuid", "guid", "identifier", "barcode"}
_UNITS_OF_STUDY = "subject|patient|participant|respondent|sample|specimen|record|case|user|customer|row|obs"
_ID_NAME = re.compile(
    rf"({_UNITS_OF_STUDY}) ?(id|no|nr|num|number|code)|subject|patient|participant|zip( ?code)?"
)
_SERIAL_NAME = re.compile(rf"{_UNITS_OF_STUDY}|index|idx|key|no|nr|number|serial( no| number)?|unnamed \d+|")
_DATE_WORDS = {"date", "datum", "fecha", "timestamp", "datetime"}
_DAY_NUMBERS = ((10_000, 80_000), (19_000_101, 21_001_231))
"""A spreadsheet's serial days, and dates written as 20240131."""
_EPOCH_NUMBERS = ((5e8, 4e9), (5e11, 4e12), (5e17, 4e18))


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def has_identifier_name(name: str) -> bool:
    words = _words(name)
    return bool(_ID_WORDS & {*words[:1], *words[-1:]} or _ID_NAME.fullmatch(" ".join(words)))


def holds_dates(cells: Cells) -> bool:
    sample = cells.where(cells.filled()).take(np.arange(min(int(cells.filled().sum()), 200)))
    return sample.matches(DATE).sum() > len(sample) / 2


def label_role(column: Column, values: Floats) -> str | None:
    """What kind of label a column of numbers is, or None if it is a measurement."""
    present = values[np.isfinite(values)]
    if not len(present):
        return None
    words, low, high = _words(column.name), present.min(), present.max()
    ranges = _EPOCH_NUMBERS if {"time", "at", "ts", "epoch", *_DATE_WORDS} & set(words) else ()
    if any(a <= low and high <= b for a, b in ranges + (_DAY_NUMBERS if _DATE_WORDS & set(words) else ())):
        return "dates"
    if (present[:100] % 1).any() or (present % 1).any() or ((present == low) | (present == high)).all():
        return None
    if has_identifier_name(column.name):
        return "an identifier"
    if len(present) == len(values) and (np.diff(present) == 1).all():
        return "a row index: it counts up by one"
    serial = column.kind == "unnamed" or _SERIAL_NAME.fullmatch(" ".join(words))
    return "a row index" if serial and len(np.unique(present)) == len(present) else None
