"""How numbers and missing cells are spelt. The patterns suit both Python's `re` and Arrow's RE2."""

import datetime
import math
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from unicodedata import normalize

import numpy as np
import pyarrow.compute as pc

from tactic.arrays import Floats, Ints
from tactic.errors import InputError
from tactic.reading.cells import Cells
from tactic.tables.names import quoted

MISSING_TEXT = r"(?i)^(|#?n/a|na|n\.a\.|[+-]?nan|nat|null|<na>|[?*]|#nv|#(div/0|[a-z]+)[!?])$"
MISSING_NUMBER = MISSING_TEXT + "|^(none|missing|\\.|[-\u2013\u2014]+)$"
"""In a column of words, `none` and `-` are answers; among numbers they are gaps."""
is_missing = re.compile(MISSING_NUMBER).match

_INFINITE = "(?i)^[+\\-\u2212]?(inf|infinity|\u221e)$"
_GROUP = {".": "[, '\u2019]", ",": "[. '\u2019]"}
_WHOLE = "(?:[0-9]+|[1-9][0-9]{0,2}(?:G[0-9]{3})+|[1-9][0-9]?(?:G[0-9]{2})+G[0-9]{3})"
"""Without groups, in thousands or in lakhs; G stands for what parts them."""
_DIGITS = {
    mark: f"(?:{_WHOLE.replace('G', group)}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eED][+-]?[0-9]+)?"
    for mark, group in _GROUP.items()
}
_FITS = {mark: re.compile(f"^[+-]?{pattern}$") for mark, pattern in _DIGITS.items()}
_PLAIN = re.compile(r"-?[0-9]+\.?[0-9]*([eE][+-]?[0-9]+)?").fullmatch
_CURRENCY, _SIGN = "[$\u20ac\u00a3\u00a5\u20b9]", "[+\u2212\u2013-]?"
_NUMBER = re.compile(
    rf"\(?{_SIGN}(?P<before>{_CURRENCY})?\s?{_SIGN}(?P<digits>{'|'.join(_DIGITS.values())})-?"
    rf"\s?(?P<after>{_CURRENCY}|(?:[%\u2030\u00b0]|[^\W\d_])(?:(?:[%\u00b0/]|[^\W\d_]){{1,9}}[23]?|[23])?)?\)?"
)


class NotANumberError(InputError):
    """A column of numbers has a cell that is neither a number nor a known mark for a missing one."""


def unit_of(cell: str) -> str | None:
    """Return the unit or currency beside the number in `cell`: "" for none, and None for no number."""
    match = _NUMBER.fullmatch(normalize("NFKC", cell))
    return match and (match["before"] or match["after"] or "")


def common_unit(cells: Iterable[str]) -> str | None:
    """Return the `unit_of` most of the cells that are not missing."""
    counts = Counter(cell for cell in cells if not is_missing(cell))
    units = {cell: "" if re.match(_INFINITE, cell) else unit_of(cell) for cell in counts}
    # Judged by its different values too, a column is numeric even if most of its cells say <LOD.
    for votes in (Counter(map(units.get, counts.elements())), Counter(units.values())):
        for unit, count in votes.most_common(1):
            # `1st, 2nd, 3rd` are labels, so among few values a unit has to be all but unanimous.
            if unit is not None and count > (0.9 if unit and len(units) < 10 else 0.5) * votes.total():
                return unit
    return None


def rough_value(cell: str) -> float:
    """Return the value of a simply spelt number with either decimal mark, or else NaN."""
    with suppress(ValueError):
        return float(cell.replace(",", "."))
    return math.nan


def spell(value: object) -> str:
    """Write a workbook's or DataFrame's cell as text. Fractions get no mark, so none can be misread."""
    value = value.total_seconds() if isinstance(value, datetime.timedelta) else value
    if not isinstance(value, float | np.floating | Decimal):
        return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)
    whole, _, fraction = np.format_float_positional(float(value), trim="-").partition(".")
    return f"{whole}{fraction}e-{len(fraction)}" if fraction else whole


def as_shown(cell: str) -> str:
    """Undo `spell` for a fraction that serves as a name."""
    return repr(float(cell)) if re.fullmatch(r"-?[0-9]+e-[0-9]+", cell) else cell


def evident_marks(columns: Iterable[Cells]) -> set[str]:
    """Find the decimal marks without which some numbers in `columns` cannot be read."""
    found = (_NUMBER.fullmatch(cell) for cells in columns for cell in cells.sample())
    digits = {number["digits"] for number in found if number}
    return {mark for mark, other in (".,", ",.") if not all(map(_FITS[other].match, digits))}


def plain_numbers(cells: Cells, decimal: str | None) -> Floats | None:
    """Read the usual column, whose cells are blank or numbers as a program writes them, or return None."""
    first = [cell for cell in cells.array[:12].to_pylist() if cell]
    if not first or decimal == "," or not all(map(_PLAIN, first)):
        return None
    if decimal is None and all(map(_FITS[","].match, first)) and cells.matches(r"\.").any():
        return None  # the points may part thousands
    values, filled = np.full(len(cells.array), np.nan), cells.filled()
    with suppress(ValueError):
        values[filled] = _floats(cells if filled.all() else cells.take(np.flatnonzero(filled)))
        return values
    return None


def readings(name: str, cells: Cells, rows: Ints, marks: str) -> tuple[dict[str, Floats], str]:
    """Return the values under each decimal mark that fits, if most `cells` are numbers, and their unit."""
    sample = cells.sample()
    fitting = [mark for mark in marks if all(map(_FITS[mark].match, sample))]
    if sample and fitting and not ("," in fitting and cells.matches(r"\.").any()):
        with suppress(ValueError):  # no units, groups or doubts, so one pass will do
            return dict.fromkeys(fitting, _floats(cells.replace(",", ".") if fitting == [","] else cells)), ""
    if (unit := common_unit(sample)) is None:
        return {}, ""
    written = Cells(pc.utf8_normalize(cells.array, "NFKC"))
    bare = written.replace(f" ?{re.escape(unit)} ?", "") if unit else written
    bare = bare.replace("^[\u2212\u2013]", "-").replace(r"^\(([0-9.,].*)\)$|^([0-9.,].*)-$", r"-\1\2")
    infinite, with_unit = bare.matches(_INFINITE), written.matches(f"{re.escape(unit)}|^0$")
    fits = {mark: (bare.matches(_FITS[mark].pattern) & with_unit) | infinite for mark in marks}
    for row in np.flatnonzero(~max(fits.values(), key=np.sum)):
        cell = cells.array[row].as_py()
        problem = "is not a number" if unit_of(cell) is None else "is not written like the other numbers"
        raise NotANumberError(
            f"row {rows[row]}, column {quoted(name)}: {quoted(cell)} {problem}; correct it, count it as "
            f"missing with --missing-values {quoted(cell)}, or give the column to --exclude or --categorical"
        )
    bare = bare.replace("D", "e").replace("\u221e", "inf")
    plain = {mark: bare.replace(_GROUP[mark], "").replace(",", ".") for mark in fits if fits[mark].all()}
    return {mark: _floats(text) for mark, text in plain.items()}, unit


def _floats(cells: Cells) -> Floats:
    return np.asarray(np.from_dlpack(cells.array.cast("float64")), float)


def settle_mark(
    name: str, cells: Cells, values: dict[str, Floats], evident: set[str], delimiter: str | None
) -> str:
    """Choose the decimal mark of a column that reads differently under each, by those `evident` elsewhere."""
    if len(evident) == 1 or delimiter == ",":
        return min(evident) if len(evident) == 1 else "."
    marked = cells.matches("[.,]")
    example = cells.array[marked.argmax()].as_py()
    grouped = "," if "." in example else "."
    sizes = np.abs(values[grouped])
    small = sizes[~marked & (sizes > 0)]
    if len(small) and np.median(small) >= 100 and sizes[marked].min() <= 2 * small.max():
        return grouped  # beside 870 and 955, 1.020 is the next number up, which 285.485 is not
    if grouped == "," and delimiter != ";" and not evident and not len(small):
        return "."
    raise InputError(
        f"column {quoted(name)}: {quoted(example)} could have decimals or thousands, and nothing else in the "
        "table shows which; give the decimal mark with --decimal . or --decimal ,"
    )
