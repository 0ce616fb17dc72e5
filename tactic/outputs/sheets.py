"""The CSV files of a result. A name that a spreadsheet would run as a formula stays text."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

from tactic.outputs.edge import Edge
from tactic.outputs.findings import WIDE, Findings
from tactic.tables.names import spreadsheet_text

Cell: TypeAlias = float | str | None
TypedTable: TypeAlias = tuple[dict[str, type], list[list[Cell]]]
"""Each column's name and type, and the rows. A cell that does not apply is None."""

_EDGE_COLUMNS: dict[str, type] = {
    "source": str,
    "target": str,
    "probability": float,
    "reverse_probability": float,
    "sign": str,
    "strength": float,
    "slope": float,
    "stability": float,
    "link_probability": float,
    "direction": str,
    "confounded": float,
    "levels": str,
    "link_stability": float,
    "basis": str,
    "lag": int,
    "delay": float,
    "delay_unit": str,
    "feedback_probability": float,
    "between": str,
}


def edge_table(findings: Findings) -> TypedTable:
    """List the chosen edges, without the columns that cannot apply to this kind of table or run."""
    table, is_series, resampled = findings.sample, findings.lags is not None, findings.replicates is not None
    has_units = is_series and not findings.time_units.are_steps
    applies = {
        "stability": resampled,
        "link_stability": resampled,
        "delay": has_units,
        "delay_unit": has_units,
        "feedback_probability": is_series,
        "between": table.subjects is not None or table.environments is not None,
    }
    kinds = {name: kind for name, kind in _EDGE_COLUMNS.items() if applies.get(name, True)}
    cells = (_edge_cells(edge, findings) for edge in findings.edges)
    return kinds, [[row[name] for name in kinds] for row in cells]


def _edge_cells(edge: Edge, findings: Findings) -> dict[str, Cell]:
    effect, units = edge.effect, findings.time_units
    # Beyond six digits lies rounding noise, which differs between machines.
    strength, slope = (None if x is None else float(f"{x:.6g}") for x in (effect.strength, effect.slope))
    return vars(edge) | {
        "source": findings.names[edge.source],
        "target": findings.names[edge.target],
        "sign": effect.sign,
        "strength": strength,
        "slope": slope,
        "direction": edge.direction,
        "delay": units.amount(edge.lag),
        "delay_unit": units.unit,
        "between": effect.between,
    }


def factor_table(findings: Findings) -> TypedTable:
    """List each hidden factor with each column that it probably drives."""
    rows: list[list[Cell]] = [
        [factor.name, findings.names[column], probability]
        for factor in findings.factors
        for column, probability in zip(factor.columns, factor.probabilities, strict=True)
    ]
    return {"factor": str, "column": str, "probability": float}, rows


def edges_csv(findings: Findings) -> str:
    """Write the chosen edges, one a row."""
    header, rows = edge_table(findings)
    return csv_text([list(header), *rows])


def factors_csv(findings: Findings) -> str:
    """Write the hidden factors, with a row for each column that one drives."""
    header, rows = factor_table(findings)
    return csv_text([list(header), *rows])


def probabilities_csv(findings: Findings) -> str:
    """Write the matrix of probabilities that the row causes the column."""
    names, scores = findings.names, findings.discovery.scores
    if len(names) <= WIDE:
        return csv_text(
            [["", *names], *([name, *row] for name, row in zip(names, scores.tolist(), strict=True))]
        )
    # Millions of cells get four decimals, whose spellings are looked up rather than formatted one by one.
    spellings = np.array([f"{step / 10_000:g}" for step in range(10_001)], dtype=object)
    cells = (",".join(spellings[np.rint(row * 10_000).astype(int)].tolist()) for row in scores)
    rows = (f"{csv_text([[name]])[:-1]},{row}\n" for name, row in zip(names, cells, strict=True))
    return csv_text([["", *names]]) + "".join(rows)


def csv_text(rows: Iterable[Sequence[Cell]]) -> str:
    """Write rows as CSV in which no text is taken for a formula."""
    file = io.StringIO()
    for row in rows:
        cells = [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row]
        # Where spreadsheets split at semicolons, the text after an unquoted one would start a cell.
        quote_all = any(isinstance(cell, str) and ";" in cell for cell in cells)
        csv.writer(
            file, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC if quote_all else csv.QUOTE_MINIMAL
        ).writerow(cells)
    return file.getvalue()
