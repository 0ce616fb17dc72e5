"""Sources whose columns already have types: DataFrames, arrays, Parquet and npy files."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.cells import Cells
from tactic.reading.options import ReadOptions
from tactic.reading.raw import Column, RawTable, distinct_names
from tactic.reading.remarks import Remarks
from tactic.reading.spelling import spell
from tactic.tables.names import listed, printable, quoted

if TYPE_CHECKING:
    import pandas as pd


def from_object(data: Any, options: ReadOptions, remarks: Remarks) -> RawTable:
    """A DataFrame, or whatever NumPy or pandas can make a table of. `data` is never written to."""
    if isinstance(data, np.ndarray):
        return from_array(data, options, remarks)
    import pandas as pd

    if hasattr(data, "to_pandas"):
        data = data.to_pandas()
    if not isinstance(data, pd.DataFrame | pd.Series | dict | list | tuple) and not hasattr(
        data, "__array__"
    ):
        raise InputError(f"the table must be a path, a DataFrame or an array, not {type(data).__name__}")
    try:
        data = pd.DataFrame(data) if isinstance(data, pd.DataFrame | dict) else np.asarray(data)
    except ValueError as error:
        raise InputError(f"the data is not a table: {error}") from error
    return (
        from_array(data, options, remarks)
        if isinstance(data, np.ndarray)
        else _from_frame(data, options, remarks)
    )


def from_array(array: np.ndarray, options: ReadOptions, remarks: Remarks) -> RawTable:
    if array.dtype.names is None and array.ndim != 2:
        raise InputError(f"the array has shape {array.shape}; a table has shape (rows, columns)")
    if array.dtype.names is None and array.dtype.kind in "biuf":
        _check_shape(array.shape, options)
        values = np.asarray(np.ma.filled(np.ma.asarray(array).astype(np.float64, copy=False), np.nan))
        columns = [Column(f"x{place}", column) for place, column in enumerate(values.T)]
        return RawTable(columns, np.arange(1, len(values) + 1))
    import pandas as pd

    try:
        frame = pd.DataFrame(array)
    except ValueError as error:
        raise InputError(f"the array is not a table: {error}") from error
    return _from_frame(frame if array.dtype.names else frame.add_prefix("x"), options, remarks)


def read_npy(path: Path, options: ReadOptions, remarks: Remarks) -> RawTable:
    try:
        array = np.load(path, mmap_mode="r", allow_pickle=False)
    except Exception as error:  # NumPy passes on whatever Python's parser makes of a damaged header
        raise InputError(
            f"{path} is damaged or holds Python objects, which are not loaded; save an array of numbers"
        ) from error
    return from_array(array, options, remarks)


def read_parquet(path: Path, options: ReadOptions, remarks: Remarks) -> RawTable:
    import pyarrow as pa
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            _check_shape((file.metadata.num_rows, len(file.schema_arrow)), options)
            frame = file.read().to_pandas()
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError) as error:
        raise InputError(f"{path} is not a whole Parquet file: {str(error).splitlines()[0]}") from error
    return _from_frame(frame, options, remarks)


def _check_shape(shape: tuple[int, ...], options: ReadOptions) -> None:
    rows, columns = shape
    limits.check_rows(rows, columns)
    if not options.columns and not options.exclude:
        limits.check_columns(columns)


def _from_frame(frame: "pd.DataFrame", options: ReadOptions, remarks: Remarks) -> RawTable:
    _check_shape(frame.shape, options)
    if index := [quoted(str(name)) for name in frame.index.names if name is not None]:
        remarks.notes.append(f"The index ({listed(index)}) is not a column; reset_index() would make it one.")
    labels = [
        " ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in frame.columns
    ]
    names = distinct_names([printable(label) for label in labels], remarks)
    columns = [_column(name, frame.iloc[:, place]) for place, name in enumerate(names)]
    return RawTable(columns, np.arange(1, len(frame) + 1))


def _column(name: str, series: "pd.Series") -> Column:
    if series.dtype.kind == "c":
        raise InputError(f"the column {quoted(name)} holds complex numbers; pass real ones")
    if series.dtype.kind in "biuf":
        return Column(name, series.to_numpy(dtype=np.float64, na_value=np.nan))
    if series.dtype.kind == "m":
        return Column(name, series.dt.total_seconds().to_numpy(dtype=np.float64, na_value=np.nan))
    cells = Cells.of(["" if gap else spell(value) for value, gap in zip(series, series.isna(), strict=True)])
    if series.dtype.kind == "M":
        return Column(name, cells, "date")
    return Column(name, cells, "category" if series.dtype.name == "category" else "plain")
