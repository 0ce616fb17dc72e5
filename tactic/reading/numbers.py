"""Text to numbers, with either decimal mark. A column such as 1,234 keeps both readings for later."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.errors import InputError
from tactic.reading import spelling
from tactic.reading.cells import Cells
from tactic.tables.names import quoted

_PATTERNS = {mark: f"^[+-]?{spelling.number_pattern(mark)}$" for mark in ".,"}
_PROBED_CELLS = 100


@dataclass(frozen=True, eq=False)
class Numbers:
    readings: dict[str, Floats]
    """The values under each decimal mark that fits every cell, with NaN for a missing cell."""
    unit: str = ""

    @property
    def is_ambiguous(self) -> bool:
        first, *others = self.readings.values()
        return any(not np.array_equal(first, other, equal_nan=True) for other in others)


class NotANumberError(InputError):
    """A column of numbers has a cell that is neither a number nor a known mark for a missing one."""


def parse_numbers(name: str, cells: Cells, rows: Ints, decimal: str | None) -> Numbers | None:
    """None if most of the cells are not numbers."""
    if (quick := _parse_simple(cells, decimal)) is not None:
        return quick
    present = ~cells.matches(spelling.MISSING_NUMBER)
    written = cells.where(present)
    unit = _common_unit(written)
    if unit is None:
        return None
    bare = _bare(written, unit)
    infinite = bare.matches(spelling.INFINITE)
    with_unit = written.matches(f"{re.escape(unit)}|^0$") if unit else True
    fits = {mark: (bare.matches(_PATTERNS[mark]) & with_unit) | infinite for mark in decimal or ".,"}
    if not any(fit.all() for fit in fits.values()):
        strays = np.flatnonzero(~max(fits.values(), key=np.sum))
        raise NotANumberError(_stray_message(name, written[strays[0]], rows[present][strays]))
    readings = {}
    for mark in (mark for mark, fit in fits.items() if fit.all()):
        plain = bare.replace(f"[{',' if mark == '.' else '.'}{spelling.SPACES}]", "").replace_text(",", ".")
        readings[mark] = np.full(len(cells), np.nan)
        readings[mark][present] = plain.replace_text("D", "e").replace_text("\u221e", "inf").plain_numbers()
    return Numbers(readings, unit)


def _probe(cells: Cells) -> list[str]:
    return cells.take(np.arange(0, len(cells), max(1, len(cells) // _PROBED_CELLS))).texts()


def _parse_simple(cells: Cells, decimal: str | None) -> Numbers | None:
    """The usual column, in one pass: no gaps, units or grouping, and a decimal mark that is plain to see."""
    probe = _probe(cells)
    marks = [mark for mark in decimal or ".," if all(map(re.compile(_PATTERNS[mark]).match, probe))]
    if len(marks) != 1 or (marks == [","] and cells.matches(r"\.").any()):
        return None
    values = (cells if marks == ["."] else cells.replace_text(",", ".")).plain_numbers()
    return None if values is None else Numbers({marks[0]: values})


def _common_unit(cells: Cells) -> str | None:
    probe = _probe(cells)
    units = {cell: "" if re.match(spelling.INFINITE, cell) else spelling.unit_of(cell) for cell in probe}
    # Judged by its different values too, a column is numeric even if most of its cells say <LOD.
    for votes in (Counter(units[cell] for cell in probe), Counter(units.values())):
        for unit, count in votes.most_common(1):
            # `1st, 2nd, 3rd` are labels, so among few values a unit has to be all but unanimous.
            if unit is not None and count > (0.9 if unit and len(units) < 10 else 0.5) * votes.total():
                return unit
    return None


def _bare(cells: Cells, unit: str) -> Cells:
    """The cells in ASCII digits, without `unit`, and with any minus in front."""
    if not cells.matches(r"[^0-9.,eE+-]|-$").any():
        return cells
    if cells.matches("[\uff01-\uff5e]").any():
        cells = Cells.of([cell.translate(spelling.FULL_WIDTH) for cell in cells.texts()])
    if unit:
        gap = f"[{spelling.SPACES}]?"
        cells = cells.replace(f"{gap}{re.escape(unit)}{gap}", "")
    cells = cells.replace(f"^[{spelling.MINUSES}]", "-")
    return cells.replace(r"^\(([0-9.,].*)\)$", r"-\1").replace(r"^([0-9.,].*)-$", r"-\1")


def _stray_message(name: str, cell: str, rows: Ints) -> str:
    unlike = spelling.unit_of(cell) is not None
    problem = "is not written like the other numbers there" if unlike else "is not a number"
    others = f" ({len(rows) - 1:,} more such)" if len(rows) > 1 else ""
    return (
        f"row {rows[0]}, column {quoted(name)}: {quoted(cell)} {problem}{others}; correct it, count it as "
        f"missing with --missing-values {quoted(cell)}, or leave the column out with --exclude {quoted(name)}"
    )


def settle_mark(name: str, cells: Cells, numbers: Numbers, evident: set[str], delimiter: str | None) -> str:
    """The decimal mark of an ambiguous column, given the marks that are `evident` in other columns."""
    if len(evident) == 1:
        return next(iter(evident))
    if delimiter == ",":
        return "."
    marked = cells.matches("[.,]")
    example = cells[int(np.argmax(marked))]
    seen, unseen = (".", ",") if "." in example else (",", ".")
    as_thousands = np.abs(numbers.readings[unseen])
    unmarked = as_thousands[~marked & (as_thousands > 0)]
    # Beside 870 and 955, 1.020 is the next number up, and not a small one with three decimals.
    if len(unmarked) and np.median(unmarked) >= 100:
        return unseen
    if seen == "." and delimiter != ";" and not evident and not len(unmarked):
        return "."
    raise InputError(
        f"column {quoted(name)}: {quoted(example)} could have decimals or thousands, and nothing else in the "
        "table shows which; give the decimal mark with --decimal . or --decimal ,"
    )
