"""Missing cells: what `missing=` does about them, and how they may mislead."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.cells import Remarks
from tactic.tables.grading import column_features
from tactic.tables.imputation import filled_in
from tactic.tables.names import counted, listed, quoted
from tactic.tables.row_samples import keeping_rows
from tactic.tables.table import Table

ALMOST_ALL = 0.8
FEWEST_TOGETHER = 3
_JUDGED_ROWS = 20_000
_WEAKEST, _FALSE_ALARMS = 0.08, 0.05
"""An absence is predicted if it correlates this much with a column, and chance does that this seldom."""


def treat_gaps(table: Table, policy: str, remarks: Remarks) -> tuple[Table, Bools]:
    """Return the table under `policy`, and the (d, d) pairs of columns that are never seen together."""
    gaps, apart = table.missing, np.zeros((table.d, table.d), dtype=bool)
    if not gaps.any():
        return table, apart
    whole, per_column = ~gaps.any(axis=1), gaps.sum(axis=0)
    worst_first = [place for place in np.argsort(-per_column, kind="stable") if per_column[place]]
    counts = listed((f"{quoted(table.names[place])} {per_column[place]:,}" for place in worst_first), 20)
    share, cells = f"{(~whole).sum():,} of {table.n:,} rows", counted(int(gaps.sum()), "missing cell")
    if policy == "error":
        drop = "missing=drop, " if whole.sum() >= limits.MIN_ROWS else ""
        raise InputError(f"{share} have missing cells ({counts}); choose {drop}missing=auto or --exclude")
    remarks.warnings += [*_mostly_gaps(table), *_predicted_absence(table)]
    if policy == "drop":
        limits.check_enough_rows(int(whole.sum()), "complete row")
        remarks.warnings.append(f"Dropped {share} for missing cells ({counts}).")
        return keeping_rows(table, np.flatnonzero(whole)), apart
    seen = (~gaps).astype(np.float32)
    apart = (seen.T @ seen < FEWEST_TOGETHER) & ~np.eye(table.d, dtype=bool)
    if pairs := [
        " with ".join(quoted(table.names[at]) for at in pair) for pair in np.argwhere(np.triu(apart))
    ]:
        remarks.warnings.append(
            f"Hardly or never seen in the same row: {listed(pairs, 5)}. The table cannot show whether such "
            "columns are linked, and they get no edge."
        )
    if (empty := gaps.all(axis=1)).any():
        remarks.notes.append(f"Dropped {empty.sum():,} of {table.n:,} rows, in which every cell is missing.")
        table = keeping_rows(table, np.flatnonzero(~empty))
    limits.check_enough_rows(table.n)
    if policy == "auto":
        remarks.notes.append(f"The table has {cells} ({counts}).")
        return table, apart
    if table.values.size > limits.MOST_IMPUTED:
        raise InputError(
            f"missing=impute takes up to {limits.MOST_IMPUTED:,} cells, and the table has "
            f"{table.values.size:,}; choose missing=auto or missing=drop"
        )
    remarks.warnings.append(
        f"Filled in {cells} from similar rows ({counts}). The probabilities do not allow for that guesswork."
    )
    return filled_in(table), apart


def _mostly_gaps(table: Table) -> Iterator[str]:
    gaps = table.missing
    shares = {quoted(name): share for name, share in zip(table.names, gaps.mean(axis=0), strict=True)}
    if environments := table.environments:
        totals, sizes = (np.bincount(environments.of_row, weights) for weights in (gaps.mean(axis=1), None))
        for label, total, size in zip(environments.labels, totals, sizes, strict=False):
            shares[f"the environment {quoted(label)}"] = total / max(size, 1)
    if found := [f"{what} ({share:.0%})" for what, share in shares.items() if share >= ALMOST_ALL]:
        yield f"Almost all gaps: {listed(found)}. Little can be learnt from there."


def _predicted_absence(table: Table) -> Iterator[str]:
    table = table.select_rows(np.arange(0, table.n, 1 + table.n // _JUDGED_ROWS))
    gaps, names = table.missing, list(map(quoted, table.names))
    if table.environments and len(table.environments.labels) <= table.n / 10:
        values = np.column_stack([table.values, table.environments.of_row])
        table = replace(table, values=values, names=(*table.names, ""), kinds=(*table.kinds, "unordered"))
        names.append("the environment")
    features, owner = column_features(table)
    holed = np.flatnonzero(gaps.any(axis=0))
    evidence = _evidence(gaps[:, holed], features, ~table.missing[:, owner])
    causes = evidence > np.log(2 * max(evidence.size, 1) / _FALSE_ALARMS)
    found = [
        f"{names[column]} (by {names[owner[row.argmax()]]})"
        for column, row, sure in zip(holed, evidence, causes, strict=True)
        if sure.any()
    ]
    if found:
        yield (
            f"Whether a cell is missing is predicted by other columns: {listed(found, 5)}. The rows that "
            "have it are then a selection, which can hide or invent links of that column."
        )


def _evidence(gaps: Bools, features: Floats, seen: Bools) -> Floats:
    """(gaps, features): less the log of Bernstein's bound on a link's chance, which holds for rare events."""
    centred = (features - ((features * seen).sum(axis=0) / np.maximum(seen.sum(axis=0), 1))[None]) * seen
    absent = gaps.astype(np.float64)
    rates = absent.T @ seen / np.maximum(seen.sum(axis=0), 1)[None]
    sums, variances = np.abs(absent.T @ centred), rates * (1 - rates) * np.square(centred).sum(axis=0)[None]
    bound = sums**2 / (2 * (variances + sums * np.abs(centred).max(axis=0)[None] / 3) + 1e-9)
    return np.where(sums**2 > _WEAKEST**2 * variances * seen.sum(axis=0)[None], bound, 0.0)
