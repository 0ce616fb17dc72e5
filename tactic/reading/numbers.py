"""How numbers and missing cells are spelt, and text to numbers with either decimal mark.

The patterns are in the syntax that Python's `re` and Arrow's RE2 share.
"""

import datetime
import math
import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.errors import InputError
from tactic.reading.cells import Cells
from tactic.tables.names import quoted

MISSING_TEXT = (
    r"(?i)^(|na|n/a|n\.a\.|[+-]?nan|nat|null|<na>|[?*]|#n/a|#nv|#(div/0|value|num|ref|null)!|#name\?)$"
)
MISSING_NUMBER = MISSING_TEXT + "|^(none|missing|\\.|[-\u2013\u2014]+)$"
"""In a column of words, `none` and `-` are answers; among numbers they are gaps."""
is_missing = re.compile(MISSING_NUMBER).match

_INFINITE = "(?i)^[+\\-\u2212]?(inf|infinity|\u221e)$"
_SPACES = " \u00a0\u202f\u2009'\u2019"
"""What separates thousands whichever the decimal mark is."""
_GROUP = {".": f"[,{_SPACES}]", ",": f"[.{_SPACES}]"}
_WHOLE = "(?:[0-9]+|[1-9][0-9]{0,2}(?:G[0-9]{3})+|[1-9][0-9]?(?:G[0-9]{2})+G[0-9]{3})"
"""Without groups, in thousands or in lakhs; G stands for what parts them."""
_UNSIGNED = {
    mark: f"(?:{_WHOLE.replace('G', group)}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eED][+-]?[0-9]+)?"
    for mark, group in _GROUP.items()
}
_SIGNED = {mark: re.compile(f"^[+-]?{pattern}$") for mark, pattern in _UNSIGNED.items()}
_CURRENCY, _SIGN = "[$\u20ac\u00a3\u00a5\u20b9]", "[+\u2212\u2013-]?"
_NUMBER = re.compile(
    rf"\(?{_SIGN}(?P<before>{_CURRENCY})?\s?{_SIGN}(?:{'|'.join(_UNSIGNED.values())})-?"
    rf"\s?(?P<after>{_CURRENCY}|(?:[%\u2030\u00b0]|[^\W\d_])(?:[%\u00b0/]|[^\W\d_]){{0,9}})?\)?"
)
_FULL_WIDTH = {0xFF00 + offset: 0x20 + offset for offset in range(1, 0x5F)}


def unit_of(cell: str) -> str | None:
    """The unit or currency beside the number in `cell`: "" for a bare number, None for no number."""
    match = _NUMBER.fullmatch(cell if cell.isascii() else cell.translate(_FULL_WIDTH))
    return match and (match["before"] or match["after"] or "")


def rough_value(cell: str) -> float:
    """The value of a simply spelt number with either decimal mark, or NaN."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return math.nan


def spell(value: object) -> str:
    """A workbook's or DataFrame's cell as text. Fractions get no decimal mark, so none can be misread."""
    if isinstance(value, datetime.timedelta):
        value = value.total_seconds()
    if not isinstance(value, float | np.floating | Decimal) or not math.isfinite(value):
        return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)
    digits, _, exponent = repr(float(value)).removesuffix(".0").partition("e")
    whole, _, fraction = digits.partition(".")
    return f"{whole}{fraction}e{int(exponent or 0) - len(fraction)}" if fraction or exponent else whole


def as_shown(cell: str) -> str:
    """Undo `spell` for a fraction that serves as a name."""
    return repr(float(cell)) if re.fullmatch(r"-?[0-9]+e-[0-9]+", cell) else cell


@dataclass(frozen=True, eq=False)
class Numbers:
    readings: dict[str, Floats]
    """The values under each decimal mark that fits every cell, with NaN for a missing cell."""
    unit: str = ""


class NotANumberError(InputError):
    """A column of numbers has a cell that is neither a number nor a known mark for a missing one."""


def parse_numbers(name: str, cells: Cells, rows: Ints, decimal: str | None) -> Numbers | None:
    """None if most of the cells are not numbers."""
    if numbers := _parse_plain(cells, decimal):
        return numbers
    present = np.flatnonzero(~cells.matches(MISSING_NUMBER))
    written = cells.take(present)
    if not (numbers := _parse_plain(written, decimal) or _parse_any(name, written, rows[present], decimal)):
        return None
    readings = {mark: np.full(len(cells), np.nan) for mark in numbers.readings}
    for mark, values in readings.items():
        values[present] = numbers.readings[mark]
    return Numbers(readings, numbers.unit)


def _probe(cells: Cells) -> list[str]:
    return cells.take(np.arange(0, len(cells), max(1, len(cells) // 100))).texts()


def _parse_plain(cells: Cells, decimal: str | None) -> Numbers | None:
    """The usual column, in one pass: no gaps, units or grouping, and no doubt about the decimal mark."""
    probe = _probe(cells)
    marks = [mark for mark in decimal or ".," if all(map(_SIGNED[mark].match, probe))]
    if not probe or not marks or ("," in marks and cells.matches(r"\.").any()):
        return None
    values = (cells.replace(",", ".") if marks == [","] else cells).plain_numbers()
    return None if values is None else Numbers(dict.fromkeys(marks, values))


def _parse_any(name: str, cells: Cells, rows: Ints, decimal: str | None) -> Numbers | None:
    unit = _common_unit(_probe(cells))
    if unit is None:
        return None
    bare = _bare(cells, unit)
    infinite, with_unit = bare.matches(_INFINITE), cells.matches(f"{re.escape(unit)}|^0$")
    fits = {mark: (bare.matches(_SIGNED[mark].pattern) & with_unit) | infinite for mark in decimal or ".,"}
    bare = bare.replace("D", "e").replace("\u221e", "inf")
    plain = {mark: bare.replace(_GROUP[mark], "").replace(",", ".") for mark in fits if fits[mark].all()}
    if plain:
        return Numbers({mark: np.asarray(text.plain_numbers()) for mark, text in plain.items()}, unit)
    strays = np.flatnonzero(~max(fits.values(), key=np.sum))
    (cell,) = cells.take(strays[:1]).texts()
    problem = "is not a number" if unit_of(cell) is None else "is not written like the other numbers there"
    others = f" ({len(strays) - 1:,} more such)" if len(strays) > 1 else ""
    raise NotANumberError(
        f"row {rows[strays[0]]}, column {quoted(name)}: {quoted(cell)} {problem}{others}; correct it, count "
        f"it as missing with --missing-values {quoted(cell)}, or leave the column out with --exclude "
        f"{quoted(name)}"
    )


def _common_unit(probe: list[str]) -> str | None:
    units = {cell: "" if re.match(_INFINITE, cell) else unit_of(cell) for cell in probe}
    # Judged by its different values too, a column is numeric even if most of its cells say <LOD.
    for votes in (Counter(units[cell] for cell in probe), Counter(units.values())):
        for unit, count in votes.most_common(1):
            # `1st, 2nd, 3rd` are labels, so among few values a unit has to be all but unanimous.
            if unit is not None and count > (0.9 if unit and len(units) < 10 else 0.5) * votes.total():
                return unit
    return None


def _bare(cells: Cells, unit: str) -> Cells:
    """The cells in ASCII digits, without `unit`, and with any minus in front."""
    if cells.matches("[\uff01-\uff5e]").any():
        cells = Cells.of([cell.translate(_FULL_WIDTH) for cell in cells.texts()])
    if unit:
        cells = cells.replace(f"[{_SPACES}]?{re.escape(unit)}[{_SPACES}]?", "")
    return cells.replace("^[\u2212\u2013]", "-").replace(r"^\(([0-9.,].*)\)$|^([0-9.,].*)-$", r"-\1\2")


def settle_mark(
    name: str, cells: Cells, numbers: Numbers, evident: set[str], delimiter: str | None, notes: list[str]
) -> Floats:
    """The values of a column that fits both decimal marks, given the marks `evident` in other columns."""
    if np.array_equal(numbers.readings["."], numbers.readings[","], equal_nan=True):
        return numbers.readings["."]
    marked = cells.matches("[.,]")
    (example,) = cells.take(np.flatnonzero(marked)[:1]).texts()
    seen, unseen = (".", ",") if "." in example else (",", ".")
    sizes = np.abs(numbers.readings[unseen])
    small = sizes[~marked & (sizes > 0)]
    if len(evident) == 1 or delimiter == ",":
        mark = next(iter(evident)) if len(evident) == 1 else "."
    elif len(small) and np.median(small) >= 100 and sizes[marked].min() <= 2 * small.max():
        mark = unseen  # beside 870 and 955, 1.020 is the next number up, which 285.485 is not
    elif seen == "." and delimiter != ";" and not evident and not len(small):
        mark = "."
    else:
        raise InputError(
            f"column {quoted(name)}: {quoted(example)} could have decimals or thousands, and nothing else in "
            "the table shows which; give the decimal mark with --decimal . or --decimal ,"
        )
    values = numbers.readings[mark]
    if "," in (mark, seen):
        notes.append(
            f"In {quoted(name)}, {quoted(example)} is read as {values[marked][0]:g} (--decimal changes that)."
        )
    return values
