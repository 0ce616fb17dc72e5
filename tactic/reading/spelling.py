"""How people and programs spell numbers, missing cells and dates.

The patterns are in the syntax that Python's `re` and Arrow's RE2 share.
"""

import datetime
import math
import numbers
import re
from decimal import Decimal

import numpy as np

MISSING_TEXT = (
    r"(?i)^(|na|n/a|n\.a\.|[+-]?nan|nat|null|<na>|\?|#n/a|#nv|#(div/0|value|num|ref|null)!|#name\?)$"
)
MISSING_NUMBER = MISSING_TEXT + "|^(none|missing|\\.|[-\u2013\u2014]+)$"
"""In a column of words, `none` and `-` are answers; among numbers they are gaps."""

INFINITE = "(?i)^[+\\-\u2212]?(inf|infinity|\u221e)$"
SPACES = " \u00a0\u202f\u2009'\u2019"
"""What separates thousands whichever the decimal mark is."""
MINUSES = "\u2212\u2013"

_DAY = r"[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.]([0-9]{4}|[0-9]{2})"
_MONTH_NAME = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_MONTH = rf"[0-9]{{4}}[-/][0-9]{{2}}|([0-9]{{1,2}}[ -])?{_MONTH_NAME}[ ,-]+[0-9]+"
DATE = rf"(?i)^({_DAY}|{_MONTH}|[0-9]{{1,2}}:[0-9]{{2}})([ T,:].*)?$"


def number_pattern(decimal: str) -> str:
    """An unsigned number whose decimal mark is `decimal`; the other mark may group thousands."""
    group = f"[{',' if decimal == '.' else '.'}{SPACES}]"
    lakhs = f"[1-9][0-9]?(?:{group}[0-9]{{2}})+{group}[0-9]{{3}}"
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|{lakhs})"
    return f"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eED][+-]?[0-9]+)?"


_CURRENCY = "[$\u20ac\u00a3\u00a5\u20b9]"
_SIGN = f"[+\\-{MINUSES}]?"
_NUMBER = re.compile(
    rf"\(?{_SIGN}(?P<before>{_CURRENCY})?\s?{_SIGN}(?:{number_pattern('.')}|{number_pattern(',')})-?"
    rf"\s?(?P<after>{_CURRENCY}|(?:[%\u2030\u00b0]|[^\W\d_])(?:[%\u00b0/]|[^\W\d_]){{0,9}})?\)?"
)
_MISSING_NUMBER = re.compile(MISSING_NUMBER)
_TYPED_FRACTION = re.compile(r"-?[0-9]+e-[0-9]+")
FULL_WIDTH = {0xFF00 + offset: 0x20 + offset for offset in range(1, 0x5F)}


def unit_of(cell: str) -> str | None:
    """The unit or currency beside the number in `cell`: "" for a bare number, None for no number."""
    match = _NUMBER.fullmatch(cell if cell.isascii() else cell.translate(FULL_WIDTH))
    return match and (match["before"] or match["after"] or "")


def is_missing(cell: str) -> bool:
    return bool(_MISSING_NUMBER.match(cell))


def rough_value(cell: str) -> float:
    """The value of a simply spelt number with either decimal mark, or NaN."""
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        return math.nan
    return value if abs(value) < 1e100 else math.nan


def spell(value: object) -> str:
    """A workbook's or DataFrame's cell as text. Fractions get no decimal mark, so none can be misread."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, numbers.Integral):
        return str(value)
    if isinstance(value, numbers.Real | Decimal):
        number = float(value)
        digits, _, exponent = repr(number).partition("e")
        if not math.isfinite(number) or (number.is_integer() and not exponent):
            return digits.removesuffix(".0")
        whole, _, fraction = digits.partition(".")
        return f"{whole}{fraction}e{int(exponent or 0) - len(fraction)}"
    if isinstance(value, datetime.timedelta):
        return spell(value.total_seconds())
    return str(value)


def as_shown(cell: str) -> str:
    """Undo `spell` for a fraction that serves as a name."""
    return repr(float(cell)) if _TYPED_FRACTION.fullmatch(cell) else cell
