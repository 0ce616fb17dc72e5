"""Sources whose columns already have types: DataFrames and arrays."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.cells import Cells, Labelled, RawTable, Remarks, distinct_names
from tactic.reading.numbers import as_shown, spell
from tactic.tables.names import name_of, quoted


def from_object(data: Any, transpose: bool, remarks: Remarks) -> RawTable:
    """Take the columns of a DataFrame, or of what pandas can make one of. `data` is never written to."""
    data = data.to_pandas() if hasattr(data, "to_pandas") else data
    try:
        data = data if isinstance(data, pd.DataFrame | dict) else np.asanyarray(data)
        unnamed = isinstance(data, np.ndarray) and data.dtype.names is None
        if unnamed and data.ndim != 2:
            raise ValueError(f"it has shape {data.shape}; give a path, a DataFrame or (rows, columns)")
        frame = pd.DataFrame(data, copy=False)
    except ValueError as error:
        raise InputError(f"the data is not a table: {error}") from error
    if transpose:
        frame = _transposed(frame)
    limits.check_size(rows=len(frame), cells=frame.size)
    names = distinct_names([f"x{label}" if unnamed else name_of(label) for label in frame.columns], remarks)
    columns = {name: _content(name, series) for name, (_, series) in zip(names, frame.items(), strict=True)}
    labels = dict(zip(names, frame.columns, strict=True))
    raw = RawTable(
        columns, np.arange(1, len(frame) + 1), labels=labels, index_levels=_index_levels(frame.index, names)
    )
    if not _holds_text(frame.index):
        return raw
    return raw._replace(row_labels=list(frame.index[: limits.HEAD_ROWS]), row_heading=str(frame.index.name))


def _index_levels(index: pd.Index, columns: list[str]) -> dict[str, Cells | Floats | Labelled]:
    """Take the levels of an index that is more than the rows' numbers. A column of the same name wins."""
    if index.nlevels == 1 and index.name is None and index.dtype.kind in "iuf":
        return {}
    levels = {}
    for place, label in enumerate(index.names):
        series = index.get_level_values(place).to_series()
        unnamed = "index" if index.nlevels == 1 else f"level_{place}"
        name = name_of(label) if label is not None else "second" if series.dtype.kind == "m" else unnamed
        if name not in columns:
            levels[name] = _content(name, series)
    return levels


def _holds_text(labels: Any) -> bool:
    return len(labels) > 0 and all(isinstance(label, str) for label in labels[: limits.HEAD_ROWS])


def _transposed(frame: pd.DataFrame) -> pd.DataFrame:
    """Turn the frame. Its index gives the names, or else a first column of text does."""
    if not _holds_text(frame.index) and frame.shape[1] and _holds_text(frame.iloc[:, 0].to_numpy()):
        frame = frame.iloc[:, 1:].set_axis(frame.iloc[:, 0].to_numpy())
    return frame.T.reset_index(drop=True).infer_objects()


def _content(name: str, series: pd.Series) -> Cells | Floats | Labelled:
    if series.dtype.kind == "c":
        raise InputError(f"the column {quoted(name)} holds complex numbers; pass real ones")
    if isinstance(series.dtype, pd.CategoricalDtype):
        labels = distinct_names([as_shown(spell(label)) for label in series.cat.categories], Remarks())
        return Labelled(labels, np.where(series.isna(), np.nan, series.cat.codes), bool(series.cat.ordered))
    if isinstance(series.dtype, pd.PeriodDtype):
        series = series.dt.to_timestamp()
    # A float would give two long identifiers the same value.
    is_long = series.dtype.kind in "iu" and (series.abs() >= 1e15).any()
    if series.dtype.kind == "M" or is_long:
        return Cells(pa.array(series.astype(str).mask(series.isna(), "").to_numpy(), pa.large_string()))
    if series.dtype.kind in "biuf":
        return series.to_numpy(dtype=np.float64, na_value=np.nan)
    return Cells.of(["" if gap else spell(value) for value, gap in zip(series, series.isna(), strict=True)])
