"""Read any supported source as a Table."""

import io
import os
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.reading import checks, limits
from tactic.reading.cells import Cells, Grid, RawTable, Remarks, distinct_names
from tactic.reading.columns import Variables
from tactic.reading.layout import find_table
from tactic.reading.numbers import spell
from tactic.reading.options import ReadOptions
from tactic.reading.text import read_bytes, read_delimited
from tactic.tables.names import listed, name_of, printable, quoted
from tactic.tables.table import Table


class Reading(NamedTuple):
    table: Table
    """Unlike the table that a method gets, this one may have constant and duplicate columns."""
    source: str
    levels: Mapping[str, tuple[str, str]]
    """The words behind 0 and 1 in each two-valued column of text."""
    left_out: tuple[str, ...]
    labels: Mapping[str, Hashable]
    """A DataFrame's own label for each name."""
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def read_table(data: Any, options: ReadOptions | None = None) -> Reading:
    """`data` is a path, a DataFrame or an array. A file's format is told from its content, not its name."""
    options, remarks, source = options or ReadOptions(), Remarks(), f"the {type(data).__name__}"
    if isinstance(data, str | os.PathLike):
        source, data = printable(Path(data).name), _open(Path(data).expanduser(), options, remarks)
    if isinstance(data, Grid):
        data = find_table(data, options, remarks)
    else:
        options.refuse(source, "header", "delimiter", "encoding", "sheet")
        data = _from_object(data, remarks)
    limits.check_enough_rows(len(data.rows), columns=len(data.columns))
    variables = Variables(data, options, remarks)
    names, left_out = tuple(variables.values), tuple(a for a in data.columns if a not in variables.values)
    data.columns.clear()  # the cells' text is several times the size of their numbers
    values = np.column_stack([variables.values.pop(name) for name in names])
    table = Table(checks.usable_rows(values, names, data.rows, options.missing, remarks), names)
    summary = f"Read {table.n:,} rows and {table.d} columns from {source}: {listed(map(quoted, names), 20)}."
    notes, warnings = (summary, *remarks.notes), (*remarks.warnings, *checks.doubts(table))
    return Reading(table, source, variables.levels, left_out, data.labels, notes, warnings)


def _open(path: Path, options: ReadOptions, remarks: Remarks) -> Any:
    """The file as a Grid, an array or an Arrow table."""
    content = read_bytes(path)
    if content.startswith((b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")):
        raise InputError(f"{path} is compressed; unpack it first")
    try:
        if content.startswith(b"\x93NUMPY"):
            return np.load(io.BytesIO(content), allow_pickle=False)
        if content.startswith(b"PAR1" if path.suffix.lower() in (".parquet", ".pq") else b"PAR1\x15"):
            from pyarrow.parquet import ParquetFile

            file = ParquetFile(io.BytesIO(content))
            limits.check_size(cells=file.metadata.num_rows * file.metadata.num_columns)
            return file.read().to_pandas()
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            from tactic.reading.workbook import read_workbook

            options.refuse("a workbook", "delimiter", "encoding")
            return read_workbook(content, path, options.sheet, remarks)
    except InputError:
        raise
    except Exception as error:  # each library has errors of its own, and passes on those of its parsers
        raise InputError(f"{path} is damaged, locked or no table ({error}); save it again") from error
    options.refuse("a text file", "sheet")
    return read_delimited(content, path, options, remarks)


def _from_object(data: Any, remarks: Remarks) -> RawTable:
    """A DataFrame, or whatever pandas can make a table of. `data` is never written to."""
    import pandas as pd

    data = data.to_pandas() if hasattr(data, "to_pandas") else data
    try:
        data = data if isinstance(data, pd.DataFrame | dict) else np.asanyarray(data)
        unnamed = isinstance(data, np.ndarray) and data.dtype.names is None
        if unnamed and data.ndim != 2:
            raise ValueError(f"it has shape {data.shape}; give a path, a DataFrame or (rows, columns)")
        frame = pd.DataFrame(data, copy=False)
    except ValueError as error:
        raise InputError(f"the data is not a table: {error}") from error
    limits.check_size(rows=len(frame), cells=frame.size)
    if index := [quoted(str(name)) for name in frame.index.names if name is not None]:
        remarks.notes.append(f"The index ({listed(index)}) is not a column; reset_index() would make it one.")
    names = distinct_names([f"x{label}" if unnamed else name_of(label) for label in frame.columns], remarks)
    columns = {name: _content(name, series) for name, (_, series) in zip(names, frame.items(), strict=True)}
    categorical = [name for name, kind in zip(names, frame.dtypes, strict=True) if kind.name == "category"]
    labels = dict(zip(names, frame.columns, strict=True))
    return RawTable(columns, np.arange(1, len(frame) + 1), categorical=categorical, labels=labels)


def _content(name: str, series: Any) -> Cells | Floats:
    if series.dtype.kind == "c":
        raise InputError(f"the column {quoted(name)} holds complex numbers; pass real ones")
    if series.dtype.kind in "biuf":
        return series.to_numpy(dtype=np.float64, na_value=np.nan)
    return Cells.of(["" if gap else spell(value) for value, gap in zip(series, series.isna(), strict=True)])
