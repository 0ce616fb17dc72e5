"""The two CSV files of a result. A name that a spreadsheet would run as a formula stays text."""

import csv
import io
from collections.abc import Iterable, Sequence

from tactic.outputs.findings import Findings
from tactic.outputs.graph_files import edge_attributes
from tactic.tables.names import spreadsheet_text


def edge_table(findings: Findings) -> tuple[list[str], list[list[float | str]]]:
    """The header and the rows."""
    header = ["source", "target", "probability", "reverse_probability", "sign", "strength", "slope"]
    names = findings.names
    rows = [
        [names[edge.source], names[edge.target], *edge_attributes(edge).values()] for edge in findings.edges
    ]
    return header + ["stability"] * (findings.replicates is not None), rows


def edges_csv(findings: Findings) -> str:
    header, rows = edge_table(findings)
    return csv_text([header, *rows])


def probabilities_csv(findings: Findings) -> str:
    rows = (
        [name, *row] for name, row in zip(findings.names, findings.discovery.scores.tolist(), strict=True)
    )
    return csv_text([["", *findings.names], *rows])


def csv_text(rows: Iterable[Sequence[float | str]]) -> str:
    file = io.StringIO()
    for row in rows:
        cells = [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row]
        # Where spreadsheets split at semicolons, the text after an unquoted one would start a cell.
        quote_all = any(isinstance(cell, str) and ";" in cell for cell in cells)
        csv.writer(
            file, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC if quote_all else csv.QUOTE_MINIMAL
        ).writerow(cells)
    return file.getvalue()
