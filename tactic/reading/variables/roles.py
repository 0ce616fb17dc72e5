"""Columns that label rows and do not measure them: indexes, identifiers, names, dates and counters."""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from tactic.arrays import Floats
from tactic.reading.cells import Cells
from tactic.reading.variables.scales import is_yes_or_no

_ID_WORDS = {"id", "uuid", "guid", "identifier", "barcode"}
_UNITS_OF_STUDY = "subject|patient|participant|respondent|sample|specimen|record|case|user|customer|row|obs"
_ID_NAME = re.compile(
    rf"({_UNITS_OF_STUDY}) ?(id|no|nr|num|number|code)|subject|patient|participant|zip( ?code)?"
)
_SERIAL_NAME = re.compile(rf"{_UNITS_OF_STUDY}|idx|serial( no| number)?|unnamed \d+|")
_MAYBE_SERIAL_NAME = re.compile(r"index|key|no|nr|number")
"""These can also name a measurement, as NO does."""

_PEOPLE = "subject|subj|respondent|person|individual|volunteer|donor|user|customer|client"
_STUDIED = f"{_PEOPLE}|animal|mouse|rat"
_OCCUPATIONS = "student|pupil|child|employee|worker|member|player|athlete|doctor|physician|nurse|teacher"
_PERSON_NAME = re.compile(
    rf"({_STUDIED}|{_OCCUPATIONS}|patient|participant|pat|pt) ?s? ?(id|no|nr|num|number|code|name|initials)|"
    r"patient|participant|(first|last|full|given|family|sur|fore|vor|nach)? ?names?|nombre|nom|initials|"
    r"e ?mail( address)?|u?subjid|pid|mrn|ssn"
)
_FEW_WORDS = 30
"""Up to this many plain words are kinds of a thing, such as school subjects, and not the names of people."""
_UNIT_NAME = re.compile(
    rf"({_STUDIED}|{_OCCUPATIONS}|unit|entity|panel|series|run|replicate|firm|company|store|shop|school|hospital|"
    r"household|country|state|county|region|city|site|station|sensor|device|machine|engine|plot|batch)"
    r"( no| nr| number| code)?"
)
_QUANTITY_WORDS = {"age", "dose", "concentration", "temperature", "depth", "distance", "size"}
_DESIGN_WORDS = {"treatment", "treated", "treat", "arm", "group", "condition", "drug", "sex", "gender"}

_DAY = r"[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.]([0-9]{4}|[0-9]{2})"
_MONTH_NAME = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_MONTH = (
    rf"[0-9]{{4}}[-/][0-9]{{2}}|[0-9]{{1,2}}/(19|20)[0-9]{{2}}|(19|20)[0-9]{{2}}[ -]{_MONTH_NAME}(-[0-9]+)?|"
    rf"([0-9]{{1,2}}(st|nd|rd|th)?[ -])?{_MONTH_NAME}[ ,.-]+[0-9]+(st|nd|rd|th)?|"
    rf"[0-9]{{2}}{_MONTH_NAME}[0-9]{{4}}"
)
_PERIOD = r"(1[6-9]|20)[0-9]{2}[ :-]?(q[1-4]|[mw][0-9]{1,2})|q[1-4][ /-][0-9]{4}"
_WEEKDAY = "((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DATE = re.compile(rf"(?i){_WEEKDAY}({_DAY}|{_MONTH}|{_PERIOD}|[0-9]{{1,2}}:[0-9]{{2}})([ T,:].*)?$")
_DATE_WORDS = {"date", "datum", "fecha", "timestamp", "datetime"}
_EPOCH_WORDS = {"time", "at", "ts", "epoch", *_DATE_WORDS}
_EPOCH_NUMBERS = ((5e8, 4e9), (5e11, 4e12), (5e14, 4e15), (5e17, 4e18))
SERIAL_DAY_OF_1970 = 25_569

_TIME_UNITS = {
    "year": "year|yr|jahr",
    "quarter": "quarter|qtr|quartal",
    "month": "month|monat",
    "week": "week|wk|woche",
    "day": "day",
    "hour": "hour",
    "minute": "minute",
    "second": "second",
    **{word: word for word in ("visit", "wave", "period", "round", "session", "cycle", "trial", "frame")},
    "": "t|time|zeit|step|tick|time ?(step|point)|occasion|iteration|date|timestamp",
}
"""The names of counters, by their unit."""
_SHORT_UNITS = {"y": "year", "d": "day", "h": "hour", "hr": "hour", "min": "minute", "s": "second"}
_SHORT_UNITS |= {"sec": "second", "ms": "millisecond"}
_COUNTER_NAME = re.compile(
    rf"((study|calendar|fiscal|survey|elapsed|sim) )?(?P<word>{'|'.join(_TIME_UNITS.values())})(?P<plural>s)?"
    rf"( ?(no|nr|num|number|index|idx)|(?<!session)(?<!trial) id|( in)? (?P<unit>{'|'.join(_SHORT_UNITS)}|"
    r"year|month|week|day|hour|minute|second)s?)?"
)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def _phrase(name: str) -> str:
    return " ".join(_words(name))


def has_identifier_name(name: str) -> bool:
    """Say whether a column's name is that of an identifier, such as `PatientID`."""
    words = _words(name)
    return bool(_ID_WORDS & {*words[:1], *words[-1:]} or _ID_NAME.fullmatch(" ".join(words)))


def may_identify(name: str) -> bool:
    """Say whether a column of this name could be one that `identifies` its rows' units."""
    pattern = f"{_PERSON_NAME.pattern}|{_STUDIED}|{_OCCUPATIONS}"
    return has_identifier_name(name) or bool(re.fullmatch(pattern, _phrase(name)))


def identifies(name: str, labels: Sequence[str]) -> bool:
    """Say whether a column with these `labels` identifies people or things, and is no category."""
    is_identifier = len(labels) > 2 and has_identifier_name(name) and _phrase(name) != "subject"
    return is_identifier or identifies_people(name, labels)


def identifies_people(name: str, labels: Sequence[str]) -> bool:
    """Say whether a column's `labels` are the names or numbers of people, or of animals in a study."""
    phrase = _phrase(name)
    is_flag = len(labels) <= 2 and (any(map(is_yes_or_no, labels)) or set(labels) <= {"0", "1"})
    if is_flag and "id" not in phrase:
        return False
    if _PERSON_NAME.fullmatch(phrase):
        return True
    if not re.fullmatch(f"{_STUDIED}|{_OCCUPATIONS}", phrase):
        return False
    if all(re.fullmatch(r"-?[\d.]+", label) for label in labels):
        return bool(re.fullmatch(_STUDIED, phrase))  # `doctor` and `child` may well be counts
    plain = sum(bool(re.fullmatch(r"[^\W\d_]{2,}( [a-z]+)*", label)) for label in labels)
    return len(labels) > _FEW_WORDS or plain < len(labels) / 2


def may_name_people(name: str, labels: Sequence[str]) -> bool:
    """Say whether a category's `labels` might be first names, as a few words under `Subject` might."""
    return bool(re.fullmatch(_PEOPLE, _phrase(name))) and not any(map(is_yes_or_no, labels))


def names_a_unit(name: str) -> bool:
    """Say whether a name is usual for the units of a panel, such as `firm` or `station`."""
    return bool(_UNIT_NAME.fullmatch(_phrase(name)))


def names_a_cause(name: str) -> bool:
    """Say whether a name is usual for what a study sets or compares, such as `dose` or `arm`."""
    return bool((_QUANTITY_WORDS | _DESIGN_WORDS) & set(_words(name)))


def names_a_birth(name: str) -> bool:
    """Say whether a column's dates are likely to be birthdays, which say nothing of when a row was taken."""
    return bool(re.search(r"birth|geburt|nacimiento|naissance|\b(dob|born)\b", _phrase(name)))


def time_unit(name: str) -> str | None:
    """Return the unit of a counter with this name: "" if it shows none, and None if it names no counter."""
    if not (match := _COUNTER_NAME.fullmatch(_phrase(name))):
        return None
    if match["unit"]:
        return _SHORT_UNITS.get(match["unit"], match["unit"])
    return next(unit for unit, words in _TIME_UNITS.items() if re.fullmatch(words, match["word"]))


def may_name_a_duration(name: str) -> bool:
    """Say whether a counter's name is as usual for a measurement, as `time`, `days` and `visits` are."""
    match = _COUNTER_NAME.fullmatch(_phrase(name))
    return bool(match and (match["plural"] or match["word"] in ("time", "zeit", "t", "period")))


def holds_dates(cells: Cells) -> bool:
    """Say whether most of the cells are dates or times of day."""
    sample = cells.sample()
    if not all(sample):
        sample = cells.take(np.flatnonzero(cells.filled())).sample()
    return 2 * sum(map(bool, map(_DATE.match, sample))) > len(sample)


def may_name_dates(name: str) -> bool:
    """Say whether numbers under this name could be dates."""
    return bool(_EPOCH_WORDS & set(_words(name)))


def date_numbers(name: str, values: Floats) -> Literal["epoch", "serial days", "digits"] | None:
    """Say how a column's numbers stand for dates, if they do. Digits are such as 20240131 or 202401."""
    words, low, high = set(_words(name)), np.fmin.reduce(values), np.fmax.reduce(values)
    if _EPOCH_WORDS & words and any(a <= low and high <= b for a, b in _EPOCH_NUMBERS):
        return "epoch"
    if _DATE_WORDS & words and low >= 10_000 and high <= 80_000:
        return "serial days"
    if _DATE_WORDS & words or time_unit(name) in ("day", "month", "period"):
        is_months = low >= 190_001 and high <= 210_012 and np.fmax.reduce(values % 100) <= 12
        if is_months or (low >= 19_000_101 and high <= 21_001_231):
            return "digits"
    return None


def label_role(name: str, values: Floats, unnamed: bool) -> str | None:
    """Say what kind of label a column of numbers is, or return None if it is a measurement."""
    present = values[~np.isnan(values)]
    words, low, high = _words(name), present.min(), present.max()
    if date_numbers(name, present):
        return "dates"
    if max(-low, high) > 1e19 or low % 1 or (present != present.round()).any():
        return None
    if ((present == low) | (present == high)).all():
        return None
    phrase, steps = " ".join(words), np.diff(present)
    if has_identifier_name(name) or _PERSON_NAME.fullmatch(phrase):
        return "an identifier"
    counts_up = (steps == 1).all() and (name == "x0" or (low in (0, 1) and not _QUANTITY_WORDS & set(words)))
    in_sequence = (steps > 0).all() or high - low + 1 == len(present)
    serial = _SERIAL_NAME.fullmatch(phrase) or (in_sequence and _MAYBE_SERIAL_NAME.fullmatch(phrase))
    distinct = (unnamed or serial) and len(np.unique(present)) == len(present)
    return "a row index" if counts_up or distinct else None
