"""The data files of statistical packages (Stata, SPSS and SAS), with their value labels."""

import io
from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyreadstat

from tactic.reading.cells import Remarks, distinct_names
from tactic.reading.variables.scales import is_no_answer
from tactic.tables.names import counted, listed, quoted


def read_package_file(
    content: bytes, file_format: str, encoding: str | None, remarks: Remarks
) -> pd.DataFrame:
    """Read a file whose `file_format` is dta, sav, sas7bdat or xport. What it declares missing is NaN."""
    frame, about = getattr(pyreadstat, f"read_{file_format}")(io.BytesIO(content), encoding=encoding)
    for name, labels in about.variable_value_labels.items():
        column = _without_refusals(frame[name], labels, remarks)
        frame[name] = _with_labels(column, labels, ordered=about.variable_measure.get(name) == "ordinal")
    return frame


def _without_refusals(column: pd.Series, labels: Mapping[Any, str], remarks: Remarks) -> pd.Series:
    """Count as missing the codes whose label says that there was no answer."""
    refusals = column.isin([code for code, label in labels.items() if is_no_answer(label.strip())])
    if refusals.any():
        meanings = listed(quoted(labels[code]) for code in column[refusals].unique())
        cells = counted(int(refusals.sum()), "cell")
        remarks.notes.append(
            f"Counted as missing in {quoted(str(column.name))}: {cells} labelled {meanings}."
        )
    return column.mask(refusals)


def _with_labels(column: pd.Series, labels: Mapping[Any, str], ordered: bool) -> Any:
    """Replace codes by labels if each has one. A scale with labels only at its ends stays a number."""
    codes = sorted(column.dropna().unique())
    if not all(code in labels for code in codes):
        return column.infer_objects()
    names = distinct_names([labels[code] for code in codes], Remarks())
    return pd.Categorical(column.map(dict(zip(codes, names, strict=True))), names, ordered)
