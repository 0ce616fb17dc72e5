"""Signs that a table of numbers is not what it seems, or not what a method assumes."""

from collections.abc import Iterator

import numpy as np

from tactic.arrays import Ints
from tactic.errors import InputError
from tactic.tables.names import listed, quoted
from tactic.tables.table import Table, standardise

ROWS_PER_COLUMN = 10
_SERIES_ROWS = 5000
_PILE, _FINE_VALUES = 0.05, 20
"""A pile has this share of the rows, in a column that has this many other values."""


def check_magnitudes(table: Table, rows: Ints) -> None:
    """Refuse infinities, and sizes whose squares leave the range of a float."""
    low, high = np.fmin.reduce(table.values), np.fmax.reduce(table.values)
    for place in np.flatnonzero(np.maximum(-low, high) > 1e100).tolist():
        row = np.argmax(np.abs(table.values[:, place]) > 1e100)
        value = table.values[row, place]
        raise InputError(
            f"row {rows[row]}, column {quoted(table.names[place])}: {value} is "
            f"{'infinite' if np.isinf(value) else 'too large'}; correct it, or give --missing-values={value}"
        )
    for place in np.flatnonzero((high > low) & (high - low < 1e-100)).tolist():
        raise InputError(
            f"the values of {quoted(table.names[place])} are too small to use; change their unit"
        )


def ends_in_totals(table: Table) -> bool:
    """Say whether the last row is the sum of the others, as under a sheet whose totals have no label."""
    last, above = table.values[-1], table.values[:-1]
    beyond = np.abs(last) > np.fmax(np.fmax.reduce(above), -np.fmin.reduce(above))
    known = np.isfinite(last) & np.array([name not in table.levels for name in table.names])
    return bool(beyond.sum() >= 2 and np.allclose(last[known], np.nansum(above, axis=0)[known], 1e-3, 0))


def begins_with_level_counts(table: Table) -> bool:
    """Say whether the first row holds each column's number of levels, as Benchpress writes it."""
    first, below = table.values[0], table.values[1:]
    if table.levels or not (first > np.fmax.reduce(below)).all() or (first % 1).any():
        return False
    codes = np.nan_to_num(below)
    # A rare level may not occur, so some counts can be higher than the codes show.
    exact = np.mean(first == codes.max(axis=0) + 1)
    return bool(exact >= 0.5 and first.max() <= table.n / 2 and codes.min() == 0 and not (codes % 1).any())


def piled_up(table: Table) -> Iterator[str]:
    """Yield a note for each fine measurement whose lowest or highest value is far too common."""
    for side, limits in (("lowest", np.fmin.reduce(table.values)), ("highest", np.fmax.reduce(table.values))):
        cells = (table.values == limits[None]).sum(axis=0)
        # Amounts are often zero and counts often one, without any limit of measurement.
        for place in np.flatnonzero((cells >= max(10, _PILE * table.n)) & (limits != 0)).tolist():
            values, counts = np.unique(table.values[:, place], return_counts=True)
            others = counts[np.isfinite(values) & (values != limits[place])]
            is_count = limits[place] == 1 and not (np.nan_to_num(values) % 1).any()
            is_fine = len(others) >= _FINE_VALUES and table.kinds[place] == "continuous"
            if is_fine and not is_count and cells[place] >= 4 * others.max():
                yield (
                    f"{quoted(table.names[place])} piles up at a limit: {cells[place]:,} cells hold its "
                    f"{side} value, {limits[place]:.6g}. If values beyond that were cut off, its causes and "
                    "effects can seem to be linked directly."
                )


def doubts(table: Table, serial: bool) -> Iterator[str]:
    """Yield warnings that change nothing. `serial` asks for one about rows that follow each other."""
    if table.n < ROWS_PER_COLUMN * table.d:
        yield (
            f"{table.n:,} rows are few for {table.d:,} columns (under {ROWS_PER_COLUMN} a column), so expect "
            "missed and false edges. bootstrap=20 shows which edges hold."
        )
    # A table sorted by group has one such column, and that says nothing about time.
    serial = serial and table.serial is None and table.subjects is None
    if serial and len(found := [quoted(table.names[place]) for place in _drifting(table)]) >= 2:
        yield (
            f"The rows look like a time series: each resembles the one before in {listed(found)}. Rows are "
            "taken to be independent, so trends can show as false edges. Sorting alone does no harm."
        )


def _drifting(table: Table) -> Ints:
    values = table.values[:_SERIES_ROWS]
    gaps = np.isnan(values)
    values = np.where(gaps, (np.nansum(values, axis=0) / np.maximum((~gaps).sum(axis=0), 1))[None], values)
    scaled = standardise(values.clip(*np.quantile(values, [0.02, 0.98], axis=0)))
    carry_over = np.abs((scaled[1:] * scaled[:-1]).mean(axis=0))
    return np.flatnonzero((carry_over > max(0.3, 3.5 / np.sqrt(len(values)))) & ~table.unordered)
