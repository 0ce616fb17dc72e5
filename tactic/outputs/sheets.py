"""The two CSV files of a result. A name that a spreadsheet would run as a formula stays text."""

import csv
import io
from collections.abc import Iterable, Sequence

import numpy as np

from tactic.outputs.findings import WIDE, Findings
from tactic.outputs.graph_files import ATTRIBUTES, edge_attributes
from tactic.tables.names import spreadsheet_text


def edge_table(findings: Findings) -> tuple[dict[str, type], list[list[float | str | None]]]:
    """Give each column's name and type, and the rows. A cell that does not apply is None."""
    resampled, names = findings.replicates is not None, findings.names
    kinds = {name: kind for name, kind in ATTRIBUTES.items() if resampled or not name.endswith("stability")}
    rows = [
        [names[edge.source], names[edge.target], *map(edge_attributes(edge).get, kinds)]
        for edge in findings.edges
    ]
    return {"source": str, "target": str} | kinds, rows


def edges_csv(findings: Findings) -> str:
    """Write the chosen edges, one a row."""
    header, rows = edge_table(findings)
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


def csv_text(rows: Iterable[Sequence[float | str | None]]) -> str:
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
