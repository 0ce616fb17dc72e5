"""Read the table of a case, and its known effects.

Unlike the reader behind `tactic discover`, this guesses nothing, so a benchmark's scores do not move when
that reader learns something new.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from tactic.arrays import Bools, Floats, Ints
from tactic.datasets.instance import Among, KnownEffect
from tactic.errors import InputError
from tactic.reading.edge_list import read_listed_edges
from tactic.tables.names import NameIndex, quoted
from tactic.tables.table import Environments, Kind, Table

ENVIRONMENT, SUBJECT = "environment", "subject"
NO_NUMBER = ["NA", "NaN", "nan"]
"""Missing among numbers, as R and NumPy write it. Among words they are labels."""
MOST_LABELS = 30
EFFECT_COLUMNS = ["cause", "effect", "from", "to", "value"]


def read_case_table(path: Path) -> Table:
    """Read a CSV file of numbers and labels, in which only blanks are missing."""
    where = f"{path.parent.name}/{path.name}"
    cells = _cells(path, where)
    for name in (ENVIRONMENT, SUBJECT):
        if name in cells and cells[name].isna().any():
            raise InputError(f"{where}: the column {name!r} has a blank cell")
    environments = None
    if ENVIRONMENT in cells:
        of_row, labels = pd.factorize(cells.pop(ENVIRONMENT), sort=True)
        environments = Environments(of_row, tuple(labels))
    subjects = _subjects(cells.pop(SUBJECT), where) if SUBJECT in cells else None
    if cells.shape[1] < 2:
        raise InputError(f"{where} needs at least two columns, with commas between them")
    columns = {name: _column(cells[name], f"{where}, column {quoted(name)}") for name in cells}
    levels = {name: labels for name, (_, labels) in columns.items() if labels}
    kinds = tuple(_kind(labels) for _, labels in columns.values())
    values = np.column_stack([values for values, _ in columns.values()])
    return Table(values, tuple(columns), kinds, levels, environments, subjects=subjects)


def read_case_effects(path: Path, table: Table, among: Among) -> tuple[KnownEffect, ...]:
    """Read the true total effects between columns of `table`, one to a row."""
    where, columns = f"{path.parent.name}/{path.name}", NameIndex(table.names)
    cells = _cells(path, where, least_rows=1)
    if not set(EFFECT_COLUMNS) <= set(cells) or cells[EFFECT_COLUMNS].isna().any(axis=None):
        raise InputError(f"{where} needs the columns {', '.join(EFFECT_COLUMNS)}, without blanks")
    cells["value"] = pd.to_numeric(cells["value"], errors="coerce")
    if not np.isfinite(cells["value"]).all():
        raise InputError(f"{where}: each value must be a number")
    effects = []
    for *pair, start, end, value in cells[EFFECT_COLUMNS].itertuples(index=False):
        cause, outcome = (table.names[columns.place(name, where)] for name in pair)
        effects.append(KnownEffect(cause, outcome, (start, end), float(value), among))
    return tuple(effects)


def read_case_lags(path: Path, table: Table) -> Bools | None:
    """Read the (d, d, longest + 1) lags of the true edges, if their file gives any."""
    edges = [
        (cause, effect, lag) for cause, effect, lag in read_listed_edges(path, table.names) if lag is not None
    ]
    if not edges:
        return None
    longest = max(lag for _, _, lag in edges)
    if longest >= table.n:
        raise InputError(
            f"{path.parent.name}/{path.name}: a lag of {longest} steps is too long for {table.n} rows"
        )
    lags = np.zeros((table.d, table.d, longest + 1), dtype=bool)
    for edge in edges:
        lags[edge] = True
    return lags


def _cells(path: Path, where: str, least_rows: int = 2) -> pd.DataFrame:
    """Read the text under each name, with NaN for a blank."""
    try:
        rows = pd.read_csv(path, header=None, dtype=str, keep_default_na=False)
    except ValueError as error:
        raise InputError(f"{where} must be UTF-8 text with commas between its cells: {error}") from error
    rows = rows.apply(lambda column: column.str.strip()).replace("", np.nan).dropna(how="all")
    if len(rows) <= least_rows:
        raise InputError(f"{where} needs a row of names and at least {least_rows} more")
    names = rows.iloc[0]
    for place in np.flatnonzero(names.isna() | names.duplicated()):
        raise InputError(f"{where}: column {place + 1} needs a name of its own, or to be deleted")
    return rows.iloc[1:].set_axis(names.tolist(), axis=1)


def _subjects(labels: pd.Series, where: str) -> Ints:
    """Number the subjects in the order in which they first appear."""
    numbers, _ = pd.factorize(labels)
    for row in np.flatnonzero(np.diff(numbers) < 0):
        raise InputError(
            f"{where}: the rows of each {SUBJECT} must lie together, in order of time, but data row "
            f"{row + 2} returns to an earlier {SUBJECT}"
        )
    return numbers


def _column(cells: pd.Series, where: str) -> tuple[Floats, tuple[str, ...]]:
    """Return a column's numbers, or else its labels and each cell's place among them."""
    values, labels = pd.to_numeric(cells, errors="coerce").to_numpy(float), []
    words = cells[np.isnan(values) & cells.notna() & ~cells.isin(NO_NUMBER)]
    if len(words):
        codes, distinct = pd.factorize(cells, sort=True)
        values, labels = np.where(codes < 0, np.nan, codes), distinct.tolist()
    if len(labels) > MOST_LABELS:
        raise InputError(
            f"{where}: {quoted(words.iloc[0])} is not a number, and {len(labels)} values are too many for a "
            f"category (at most {MOST_LABELS})"
        )
    if np.isinf(values).any():
        raise InputError(f"{where} holds an infinite value")
    if len(np.unique(values[~np.isnan(values)])) < 2:
        raise InputError(f"{where} does not vary: delete it")
    return values, tuple(labels)


def _kind(labels: tuple[str, ...]) -> Kind:
    return "unordered" if len(labels) > 2 else "ordered" if labels else "continuous"
