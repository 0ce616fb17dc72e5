"""Signs that a table of numbers is not what a method assumes, and what is done about missing cells."""

from collections.abc import Iterator, Sequence

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.cells import Remarks
from tactic.tables.imputation import impute
from tactic.tables.names import counted, listed, quoted
from tactic.tables.table import Table, standardise

_CODES = [-99999, -9999, -999.9, -999, -888, -777, -200, -99.9, -99, -9, 99, 999, 999.9, 9999, 99999]


def usable_rows(values: Floats, names: Sequence[str], rows: Ints, policy: str, remarks: Remarks) -> Floats:
    """(n, d) with NaN -> (at most n, d) without. Sizes whose squares leave a float's range are refused."""
    for row, place in np.argwhere(np.abs(values) > 1e100):
        value = values[row, place]
        raise InputError(
            f"row {rows[row]}, column {quoted(names[place])}: {value} is "
            f"{'infinite' if np.isinf(value) else 'too large'}; correct it, or give --missing-values={value}"
        )
    spread = np.nanmax(values, axis=0) - np.nanmin(values, axis=0)
    for place in np.flatnonzero((spread > 0) & (spread < 1e-100)).tolist():
        raise InputError(f"the values of {quoted(names[place])} are too small to use; change their unit")
    last, known = values[-1], np.isfinite(values[-1])
    beyond = np.abs(last) > np.nanmax(np.abs(values[:-1]), axis=0, initial=0)
    if beyond.sum() >= 2 and np.allclose(last[known], np.nansum(values[:-1], axis=0)[known], 1e-3, 0):
        remarks.warnings.append(f"Left out row {rows[-1]}: it holds the totals of the rows above.")
        values = values[:-1]
    return _complete(values, names, policy, remarks) if np.isnan(values).any() else values


def _complete(values: Floats, names: Sequence[str], policy: str, remarks: Remarks) -> Floats:
    gaps = np.isnan(values)
    whole, per_column = ~gaps.any(axis=1), gaps.sum(axis=0)
    worst_first = [place for place in np.argsort(-per_column, kind="stable") if per_column[place]]
    counts = listed((f"{quoted(names[place])} {per_column[place]:,}" for place in worst_first), 20)
    share = f"{(~whole).sum():,} of {len(values):,} rows"
    if policy == "error" or (policy == "auto" and whole.mean() < 0.9):
        drop = "missing=drop, " if whole.sum() >= limits.MIN_ROWS else ""
        raise InputError(f"{share} have missing cells ({counts}); choose {drop}missing=impute or --exclude")
    if policy == "impute":
        filled = f"Filled in {counted(int(gaps.sum()), 'missing cell')} from similar rows ({counts})."
        remarks.warnings.append(f"{filled} The probabilities do not allow for that guesswork.")
        return impute(values[~gaps.all(axis=1)])
    limits.check_enough_rows(int(whole.sum()), "complete row")
    remarks.warnings.append(f"Dropped {share} for missing cells ({counts}).")
    return values[whole]


def doubts(table: Table) -> Iterator[str]:
    for code in np.intersect1d(_CODES, [table.values.min(axis=0), table.values.max(axis=0)]):
        apart = [place for place, column in enumerate(table.values.T) if _stands_apart(code, column)]
        if found := [quoted(table.names[place]) for place in apart]:
            yield (
                f"{code:g} stands apart in {listed(found)}. If it marks a missing value, say so with "
                f"--missing-values={code:g}; it was used as a number."
            )
    if table.n < 10 * table.d:
        yield (
            f"{table.n} rows are few for {table.d} columns (under 10 a column), so expect missed and false "
            "edges. bootstrap=20 shows which edges hold."
        )
    values = table.values[:5000]
    scaled = standardise(values.clip(*np.quantile(values, [0.02, 0.98], axis=0)))
    drifting = np.abs((scaled[1:] * scaled[:-1]).mean(axis=0)) > max(0.3, 3.5 / np.sqrt(len(values)))
    # A table sorted by group has one such column, and that says nothing about time.
    if len(found := [quoted(table.names[place]) for place in np.flatnonzero(drifting)]) >= 2:
        yield (
            f"The rows look like a time series: each resembles the one before in {listed(found)}. Rows are "
            "taken to be independent, so trends can show as false edges. Sorting alone does no harm."
        )


def _stands_apart(code: float, column: Floats) -> bool:
    if code not in column or not len(others := column[~np.isin(column, _CODES)]):
        return False
    distance = max(others.min() - code, code - others.max())
    return bool(distance > max(3 * others.std(), 0.1 * abs(code)) or code < 0 <= others.min())
