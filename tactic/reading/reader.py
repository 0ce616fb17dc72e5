"""Read any supported source as a Table."""

import os
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tactic.errors import InputError
from tactic.reading import checks, frames, limits
from tactic.reading.cells import RawTable, Remarks
from tactic.reading.columns import choose_variables
from tactic.reading.layout import find_table
from tactic.reading.options import ReadOptions
from tactic.reading.text import read_bytes, read_delimited
from tactic.tables.names import listed, printable, quoted
from tactic.tables.table import Table

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARCHIVE_MARKS = (b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")


@dataclass(frozen=True, eq=False)
class Reading:
    table: Table
    """Unlike the table that a method gets, this one may have constant and duplicate columns."""
    source: str
    levels: Mapping[str, tuple[str, str]]
    """The words behind 0 and 1 in each two-valued column of text."""
    left_out: tuple[str, ...]
    labels: Mapping[Hashable, str]
    """A DataFrame's own column labels, each with the name that it became."""
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def read_table(data: Any, options: ReadOptions | None = None) -> Reading:
    """`data` is a path, a DataFrame or an array. A file's format is told from its content, not its name."""
    options, remarks = options or ReadOptions(), Remarks()
    if isinstance(data, str | os.PathLike):
        path = Path(data).expanduser()
        source, raw = printable(path.name), _from_file(path, options, remarks)
    else:
        _refuse_unused(options, "a table in memory")
        source, raw = f"the {type(data).__name__}", frames.from_object(data, remarks)
    limits.check_enough_rows(len(raw.rows), columns=len(raw.columns))
    limits.check_rows(len(raw.rows))
    variables = choose_variables(raw, options, remarks)
    names, rows, labels = tuple(variables.values), raw.rows, raw.labels
    del raw  # the cells' text is several times the size of their numbers
    values = np.column_stack([variables.values.pop(name) for name in names])
    checks.check_finite(values, names, rows)
    if checks.ends_in_totals(values):
        remarks.warnings.append(f"Left out row {rows[-1]}: it holds the totals of the rows above.")
        values = values[:-1]
    table = Table(checks.complete(values, names, options.missing, remarks), names)
    limits.check_enough_rows(table.n)
    summary = f"Read {table.n:,} rows and {table.d} columns from {source}: {listed(map(quoted, names), 20)}."
    return Reading(
        table,
        source,
        variables.levels,
        tuple(variables.left_out),
        labels,
        (summary, *remarks.notes),
        (*remarks.warnings, *checks.doubts(table)),
    )


def _from_file(path: Path, options: ReadOptions, remarks: Remarks) -> RawTable:
    content = read_bytes(path)
    if content.startswith(_ARCHIVE_MARKS):
        raise InputError(f"{path} is compressed; unpack it first")
    if content.startswith(b"\x93NUMPY"):
        _refuse_unused(options, "an npy file")
        return frames.from_object(frames.load_npy(content, str(path)), remarks)
    if content.startswith(b"PAR1" if path.suffix.lower() in (".parquet", ".pq") else b"PAR1\x15"):
        _refuse_unused(options, "a Parquet file")
        return frames.from_object(frames.load_parquet(content, str(path)), remarks)
    if content.startswith(_WORKBOOK_MARKS):
        from tactic.reading.workbook import read_workbook

        _refuse_unused(options, "a workbook", ("delimiter", "encoding"))
        grid = read_workbook(content, str(path), options.sheet, remarks)
    else:
        _refuse_unused(options, "a text file", ("sheet",))
        grid = read_delimited(content, str(path), options, remarks)
    return find_table(grid, options, remarks)


def _refuse_unused(
    options: ReadOptions, source: str, unused: tuple[str, ...] = ("header", "delimiter", "encoding", "sheet")
) -> None:
    for name in unused:
        if getattr(options, name) is not None:
            raise InputError(f"--{name} does not apply to {source}")
