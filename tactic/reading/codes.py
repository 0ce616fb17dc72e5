"""Numbers such as -999 that stand for a missing cell."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tactic.arrays import Floats
from tactic.reading.cells import Labelled, Remarks
from tactic.reading.numbers import rough_value
from tactic.tables.names import counted, listed, quoted
from tactic.tables.table import Table

_NINES = [*(10.0**digits - 1 for digits in range(2, 10)), 99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99]
USUAL_CODES = (*_NINES, *(-code for code in _NINES), -9.0, -9.99, -999.25, -32768.0)
_SURVEY_CODES = [66, 77, 88, 96, 97, 98, 666, 777, 888, 996, 997, 998, 7777, 8888, 9996, 9997, 9998]
_CODES = (*USUAL_CODES, *_SURVEY_CODES, *(-code for code in _SURVEY_CODES), 8, 9, -1, -7, -8, -200)
"""With the less usual ones, which must recur to be believed."""
_RECURRING = 3


def without_codes(table: Table, keep: Sequence[str], remarks: Remarks) -> Table:
    """Count as missing the codes that stand apart from a column's other values, except those to `keep`."""
    codes = np.setdiff1d(_CODES, [rough_value(mark) for mark in keep])
    numeric = [place for place, name in enumerate(table.names) if name not in table.levels]
    extremes = _as_written(np.array([np.fmin.reduce(table.values), np.fmax.reduce(table.values)]))
    sure: dict[float, list[int]] = defaultdict(list)
    doubtful: dict[float, list[int]] = defaultdict(list)
    for place in np.intersect1d(numeric, np.flatnonzero(np.isin(extremes, codes).any(axis=0))).astype(int):
        column = _as_written(table.values[:, place])
        for sign in (1, -1):
            apart, suspects = _codes_at_top(sign * column[~np.isnan(column)], sign * codes, sign)
            for code in [*apart, *suspects]:
                (sure if code in apart else doubtful)[sign * code].append(place)
    # A long code that one column has shown needs less proof in the others.
    for code in [code for code in sure if code <= -99 or code >= 999]:
        doubted = doubtful.pop(code, [])
        others = [place for place in numeric if place not in sure[code]]
        sure[code] += [at for at in others if at in doubted or _piles_up(code, table.values[:, at])]
    for code, places in sorted(doubtful.items()):
        remarks.warnings.append(
            f"{code:.10g} stands apart in {listed(quoted(table.names[at]) for at in places)}, and was used "
            f"as a number. If it marks a missing value, say so with --missing-values={code:.10g}."
        )
    if not sure:
        return table
    values = table.values.copy()
    for code, places in sorted(sure.items()):
        cells = {}
        for place in sorted(places):
            rows = _as_written(values[:, place]) == code
            values[rows, place], cells[table.names[place]] = np.nan, int(rows.sum())
        remarks.warnings.append(_counted_as_missing(code, cells))
    return replace(table, values=values)


def without_coded_labels(name: str, column: Labelled, keep: Sequence[str], remarks: Remarks) -> Labelled:
    """Count as missing a usual code in a column whose other labels are words."""
    numbers = {label: rough_value(label) for label in column.labels if not np.isnan(rough_value(label))}
    codes = np.setdiff1d(USUAL_CODES, [rough_value(mark) for mark in keep])
    if len(column.labels) - len(numbers) < 2 or not np.isin(list(numbers.values()), codes).all():
        return column
    for label, count in zip(column.labels, column.counts().tolist(), strict=True):
        if label in numbers:
            remarks.warnings.append(_counted_as_missing(numbers[label], {name: count}))
    return column.keeping([label for label in column.labels if label not in numbers])


def _counted_as_missing(code: float, cells: dict[str, int]) -> str:
    where = listed(f"{quoted(name)} ({counted(count, 'cell')})" for name, count in cells.items())
    return (
        f"{code:.10g} stands apart, and so counts as missing, in {where}. If it is a real value, say so with "
        f"--keep-values={code:.10g}."
    )


def _as_written(values: Floats) -> Floats:
    """Undo single precision, in which 999.9 is 999.900024."""
    return np.where(np.abs(values) < 1e4, values.round(3), values)


def _codes_at_top(values: Floats, codes: Floats, sign: int) -> tuple[list[float], list[float]]:
    """Return the highest values that are surely codes, and those that may be.

    A `sign` of -1 says that `values` and `codes` were negated, in order to judge the lowest ones.
    """
    distinct, counts = np.unique(values, return_counts=True)
    run = int(np.logical_and.accumulate(np.isin(distinct, codes[codes > 0])[::-1]).sum())
    suspects: list[float] = []
    for first in range(max(len(distinct) - run, 1), len(distinct)):
        top, cells = distinct[first:].tolist(), int(counts[first:].sum())
        # Codes at the column's other end must not widen its range.
        others = values[(values < top[0]) & ~(np.isin(values, codes) & (values < 0))]
        usual = bool(np.isin(sign * np.array(top), USUAL_CODES).any())
        if not len(others) or not (usual or cells >= _RECURRING) or sign * top[-1] == 8:
            continue
        gap, wrong_side = top[0] - others.max(), sign < 0 and others.max() <= 0
        if _is_beyond_doubt(top[0], cells, others, usual, wrong_side):
            return top, []
        if usual and not suspects and (wrong_side or gap > max(3 * others.std(), 0.1 * top[0])):
            suspects = top
    return [], suspects


def _is_beyond_doubt(code: float, cells: int, others: Floats, usual: bool, wrong_side: bool) -> bool:
    """Judge the `cells` that hold `code` or more. `wrong_side` means negative among positive values."""
    distinct = np.unique(others)
    gap, spread, tail = code - distinct[-1], np.ptp(distinct), distinct[-1] - np.quantile(others, 0.9)
    is_scale = spread == len(distinct) - 1 <= 10 and np.mean(others == distinct[-1]) > 0.02
    if not spread:
        return wrong_side and usual and code >= 99
    if wrong_side and code == 1:
        return bool(distinct[-1] < 0 and len(distinct) > 2)  # beside 0, -1 is just the next number
    # A rare loss is to be expected in a column that comes close to zero, so one cell must lie far out.
    if wrong_side and (cells >= _RECURRING or (code >= 99 and gap > 0.25 * spread)):
        return usual or len(distinct) > 5 or bool(is_scale)
    if code < 10:
        return bool(is_scale and distinct[0] in (0, 1) and gap >= 3 and _RECURRING <= cells < len(others) / 3)
    if not (usual or is_scale):
        return bool(len(distinct) > 10 and gap > 3 * spread)  # 96 hours may be a step of a design
    if np.mean(np.abs(np.trunc(distinct)) % 10 == 9) > 0.5:
        return False  # prices end in nines too
    if cells >= _RECURRING:
        return bool(gap > (max(tail, 0.1 * spread) if usual and len(distinct) > 5 else 2 * spread))
    # Counts and incomes have long tails, in which one high value means little.
    if code > 100:
        return bool(gap > max(2 * spread, 4 * tail))
    is_count = not is_scale and not (distinct % 1).any()
    return bool(not is_count and gap > max(5 * spread, 12 * tail))


def _piles_up(code: float, column: Floats) -> bool:
    """Say whether `code` is far more common than any other value near it."""
    column = _as_written(column)
    if (cells := np.count_nonzero(column == code)) < _RECURRING:
        return False
    near = column[(np.abs(column - code) < 0.5 * abs(code)) & (column != code)]
    return bool(len(near) and cells > 4 * np.unique(near, return_counts=True)[1].max())
