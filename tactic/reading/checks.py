"""Signs that a table of numbers is not what a method assumes, and what is done about missing cells."""

from collections.abc import Sequence

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.cells import Remarks
from tactic.tables.imputation import impute
from tactic.tables.names import counted, listed, quoted
from tactic.tables.table import Table, standardise

ROWS_PER_COLUMN = 10
SMALL_LOSS = 0.1
"""The share of rows that `missing=auto` drops without asking."""
_CODES = np.array(
    [-99999, -9999, -999.9, -999, -888, -777, -200, -99.9, -99, -9, 99, 999, 999.9, 9999, 99999]
)
_EXTREME = 1e100
_SERIES_ROWS = 5000


def check_finite(values: Floats, names: Sequence[str], rows: Ints) -> None:
    """Refuse infinities, and sizes whose squares leave the range of a float. NaN is a missing cell."""
    low, high = np.nanmin(values, axis=0), np.nanmax(values, axis=0)
    for place in np.flatnonzero((low < -_EXTREME) | (high > _EXTREME)).tolist():
        row = np.argmax(np.abs(values[:, place]) > _EXTREME)
        value = values[row, place]
        problem = "infinite" if np.isinf(value) else "too large"
        raise InputError(
            f"row {rows[row]}, column {quoted(names[place])}: {value} is {problem}; correct it, or "
            f"count it as missing with --missing-values={value}"
        )
    for place in np.flatnonzero((high > low) & (high - low < 1 / _EXTREME)).tolist():
        raise InputError(
            f"the values of {quoted(names[place])} are too small to compute with; change their unit"
        )


def ends_in_totals(values: Floats) -> bool:
    """Whether the last row is the sum of the others, as under a sheet whose totals have no label."""
    last = values[-1]
    known = np.isfinite(last)
    sums = np.nansum(values[:-1], axis=0)
    beyond = np.abs(last) > np.nanmax(np.abs(values[:-1]), axis=0, initial=0)
    return bool(beyond.sum() >= 2 and np.allclose(last[known], sums[known], rtol=1e-3, atol=0))


def complete(values: Floats, names: Sequence[str], policy: str, remarks: Remarks) -> Floats:
    """(n, d) with NaN -> (at most n, d) without."""
    gaps = np.isnan(values)
    incomplete = gaps.any(axis=1)
    if not incomplete.any():
        return values
    per_column = gaps.sum(axis=0)
    worst_first = [place for place in np.argsort(-per_column, kind="stable") if per_column[place]]
    counts = listed((f"{quoted(names[place])} {per_column[place]:,}" for place in worst_first), 20)
    share = f"{incomplete.sum():,} of {len(values):,} rows"
    if policy == "error" or (policy == "auto" and incomplete.mean() > SMALL_LOSS):
        drop = "missing=drop or " if (~incomplete).sum() >= limits.MIN_ROWS else ""
        raise InputError(
            f"{share} have missing cells ({counts}); choose {drop}missing=impute, or leave out "
            "columns with --exclude"
        )
    if policy == "impute":
        remarks.warnings.append(
            f"Filled in {counted(int(gaps.sum()), 'missing cell')} from similar rows ({counts}). "
            "The probabilities do not allow for that guesswork."
        )
        return impute(values[~gaps.all(axis=1)])
    limits.check_enough_rows(int((~incomplete).sum()), "complete row")
    remarks.warnings.append(f"Dropped {share} for missing cells ({counts}).")
    return values[~incomplete]


def doubts(table: Table) -> list[str]:
    return [*_missing_value_codes(table), *_few_rows(table), *_time_series(table)]


def _missing_value_codes(table: Table) -> list[str]:
    suspects: dict[float, list[str]] = {}
    extremes = np.isin(table.values.min(axis=0), _CODES) | np.isin(table.values.max(axis=0), _CODES)
    for place in np.flatnonzero(extremes):
        column = table.values[:, place]
        coded = np.isin(column, _CODES)
        if coded.all():
            continue
        others = column[~coded]
        low, high = others.min(), others.max()
        for code, count in zip(*np.unique(column[coded], return_counts=True), strict=True):
            apart = max(low - code, code - high) > max(3 * others.std(), 0.1 * abs(code))
            if apart or code < 0 <= low:
                suspects.setdefault(code, []).append(
                    f"{quoted(table.names[place])} ({counted(count, 'cell')})"
                )
    return [
        f"{code:g} stands apart in {listed(columns)}. If it marks a missing value, say so with "
        f"--missing-values={code:g}; it was used as a number."
        for code, columns in suspects.items()
    ]


def _few_rows(table: Table) -> list[str]:
    if table.n >= ROWS_PER_COLUMN * table.d:
        return []
    return [
        f"{table.n} rows are few for {table.d} columns (under {ROWS_PER_COLUMN} a column), so expect "
        "missed and false edges. bootstrap=20 shows which edges hold."
    ]


def _time_series(table: Table) -> list[str]:
    values = table.values[:_SERIES_ROWS]
    scaled = standardise(values.clip(*np.quantile(values, [0.02, 0.98], axis=0)))
    carry_over = np.abs((scaled[1:] * scaled[:-1]).mean(axis=0))
    # A table sorted by group has one such column, and that says nothing about time.
    drifting = np.flatnonzero(carry_over > max(0.3, 3.5 / np.sqrt(len(values))))
    if len(drifting) < 2:
        return []
    return [
        f"The rows look like a time series: each resembles the one before in "
        f"{listed(quoted(table.names[place]) for place in drifting)}. Rows are taken to be "
        "independent, so trends can show as false edges. If the table is only sorted, this does no harm."
    ]
