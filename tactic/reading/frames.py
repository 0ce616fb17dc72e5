"""Sources whose columns already have types: DataFrames, arrays, Parquet and npy files."""

import io
from typing import TYPE_CHECKING, Any

import numpy as np

from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.cells import Cells, Column, RawTable, Remarks, distinct_names
from tactic.reading.numbers import spell
from tactic.tables.names import listed, name_of, quoted

if TYPE_CHECKING:
    import pandas as pd


def from_object(data: Any, remarks: Remarks) -> RawTable:
    """A DataFrame, or whatever pandas can make a table of. `data` is never written to."""
    import pandas as pd

    data = data.to_pandas() if hasattr(data, "to_pandas") else data
    if not isinstance(data, dict | list | tuple) and not hasattr(data, "__array__"):
        raise InputError(f"the table must be a path, a DataFrame or an array, not {type(data).__name__}")
    try:
        data = data if isinstance(data, pd.DataFrame | dict) else np.asanyarray(data)
        unnamed = isinstance(data, np.ndarray) and data.dtype.names is None
        if unnamed and data.ndim != 2:
            raise ValueError(f"it has shape {data.shape}, and a table has shape (rows, columns)")
        frame = pd.DataFrame(data, copy=False)
    except ValueError as error:
        raise InputError(f"the data is not a table: {error}") from error
    limits.check_rows(*frame.shape)
    if index := [quoted(str(name)) for name in frame.index.names if name is not None]:
        remarks.notes.append(f"The index ({listed(index)}) is not a column; reset_index() would make it one.")
    labels = [f"x{place}" for place in frame.columns] if unnamed else list(frame.columns)
    names = distinct_names(list(map(name_of, labels)), remarks)
    columns = [_column(name, series) for name, (_, series) in zip(names, frame.items(), strict=True)]
    named = dict(zip(labels[::-1], names[::-1], strict=True))  # a repeated label means its first column
    return RawTable(columns, np.arange(1, len(frame) + 1), labels=named)


def load_npy(content: bytes, source: str) -> np.ndarray:
    try:
        return np.load(io.BytesIO(content), allow_pickle=False)
    except Exception as error:  # NumPy passes on whatever Python's parser makes of a damaged header
        raise InputError(
            f"{source} is damaged or holds Python objects, which are not loaded; save an array of numbers"
        ) from error


def load_parquet(content: bytes, source: str) -> "pd.DataFrame":
    import pyarrow as pa
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
        limits.check_rows(file.metadata.num_rows, len(file.schema_arrow))
        return file.read().to_pandas()
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError) as error:
        raise InputError(f"{source} is not a whole Parquet file: {str(error).splitlines()[0]}") from error


def _column(name: str, series: "pd.Series") -> Column:
    if series.dtype.kind == "c":
        raise InputError(f"the column {quoted(name)} holds complex numbers; pass real ones")
    if series.dtype.kind in "biufm":
        numbers = series.dt.total_seconds() if series.dtype.kind == "m" else series
        return Column(name, numbers.to_numpy(dtype=np.float64, na_value=np.nan))
    cells = Cells.of(["" if gap else spell(value) for value, gap in zip(series, series.isna(), strict=True)])
    if series.dtype.kind == "M":
        return Column(name, cells, "date")
    return Column(name, cells, "category" if series.dtype.name == "category" else "plain")
