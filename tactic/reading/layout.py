"""Cut the table out of a grid: names on top, and no titles, notes, totals or empty rows and columns."""

import re
from itertools import takewhile

import numpy as np

from tactic.arrays import Bools, Ints
from tactic.errors import InputError
from tactic.reading.cells import Column, Grid, RawTable, Remarks, distinct_names
from tactic.reading.header import Head, Header, find_header
from tactic.reading.numbers import as_shown, unit_of
from tactic.reading.options import ReadOptions
from tactic.tables.names import counted, listed, quoted, tidy

_SUMMARY = (
    r"(?i)^(grand |sub-?)?(totals?|totale|sum|summe|gesamt|somme|mean|average|avg|mittelwert|moyenne|median|"
    r"std|st\.? ?dev|sd|sem|standard deviation|min|max|minimum|maximum|count):?$"
)
_FOOTER_ROWS = 30


def find_table(grid: Grid, options: ReadOptions, remarks: Remarks) -> RawTable:
    head = Head.of(grid)
    header = find_header(head, options.header)
    filled = np.column_stack([cells.filled() for cells in grid.columns])
    kept = np.asarray(filled.any(axis=1))
    _describe(head, header, np.flatnonzero(kept[: header.start]), remarks)
    kept[: header.start] = False
    for what, rows in _other_rows(grid, head, header, filled, kept).items():
        if rows:
            remarks.warnings.append(f"Left out {_rows(rows)}: {what}.")
            kept[rows] = False
    records = np.flatnonzero(kept)
    if not len(records):
        raise InputError("the table has no rows of data")

    names = [tidy(as_shown(name)) for name in header.names] or [""] * len(grid.columns)
    names[0] = re.sub(r"^# (?!of )", "", names[0])
    used = np.asarray(filled[records].any(axis=0))
    if grid.fields is not None:
        names = _fit_fields(grid, grid.fields, header, names, records, filled, remarks)
    places = [place for place, name in enumerate(names) if name or used[place]]
    columns = [
        Column(name, grid.columns[at].take(records), "plain" if names[at] or not header.names else "unnamed")
        for at, name in zip(places, distinct_names([names[at] for at in places], remarks), strict=True)
    ]
    return RawTable(columns, records + 1, grid.delimiter)


def _rows(rows: list[int]) -> str:
    return f"row{'s' * (len(rows) > 1)} {listed((str(row + 1) for row in rows), 5)}"


def _describe(head: Head, header: Header, above: Ints, remarks: Remarks) -> None:
    if header.row is None:
        remarks.notes.append(
            "No row holds names, so the columns are called x0, x1, ... (--header ROW names one)."
        )
    else:
        remarks.notes.append(f"The names are in row {header.row + 1}.")
    if skipped := [int(row) for row in above if row != header.row]:
        if any(head.is_data(head.rows[row]) for row in skipped):
            remarks.warnings.append(f"Left out {_rows(skipped)}: above the names, though with numbers.")
        else:
            remarks.notes.append(f"Skipped {_rows(skipped)}: titles, notes or units above the data.")


def _other_rows(grid: Grid, head: Head, header: Header, filled: Bools, kept: Bools) -> dict[str, list[int]]:
    """Rows among or below the data that are not records, by what they are."""
    notes: list[int] = []
    summaries: list[int] = []
    for row in np.flatnonzero(kept)[::-1][:_FOOTER_ROWS].tolist():
        (cells,) = grid.rows(row, row + 1)
        place = int(np.argmax(filled[row]))
        label = cells[place] if re.match(_SUMMARY, cells[place]) else None
        # `average` under a column of names is a summary, but under a column of ratings it is a rating.
        if label and (grid.columns[place].matches(f"^{re.escape(label)}$") & kept).sum() == 1:
            summaries.insert(0, row)
        elif head.is_note(cells) or _is_set_apart(grid, head, row):
            notes.insert(0, row)
        else:
            break
    if len(summaries) == 1 and grid.rows(summaries[0], summaries[0] + 1)[0][0] in ("Max", "Min"):
        summaries = []  # on its own, more likely somebody's name
    first = grid.columns[0]
    for row in np.flatnonzero(kept & first.matches("^#( |$)")).tolist():
        if row not in notes and not head.is_data(grid.rows(row, row + 1)[0]):
            notes.append(row)
    repeats = kept & (header.row is not None)
    if header.row is not None:
        for column, name in zip(grid.columns, head.rows[header.row], strict=True):
            repeats &= repeats.any() and unit_of(name) is None and column.matches(f"^{re.escape(name)}$")
    return {
        "notes": sorted(notes),
        "totals or other summaries": summaries,
        "the header again": np.flatnonzero(repeats).tolist(),
    }


def _is_set_apart(grid: Grid, head: Head, row: int) -> bool:
    """Whether `row` has words where numbers belong, and an empty row lies between it and the data."""
    cells, *above = grid.rows(max(0, row - _FOOTER_ROWS), row + 1)[::-1]
    wordy = next(filter(None, cells)).endswith(":") or (head.count(cells)[1] > 0 and not head.is_data(cells))
    return wordy and not all(map(any, takewhile(lambda other: not head.is_data(other), above)))


def _fit_fields(
    grid: Grid, fields: Ints, header: Header, names: list[str], records: Ints, filled: Bools, remarks: Remarks
) -> list[str]:
    """Check that each row of a text file has as many fields as there are names, and return the names."""
    usual = int(np.bincount(fields[records]).argmax())
    width = usual if header.row is None else int(fields[header.row])
    if width == usual - 1 and filled[records, width].any() and _are_row_names(grid, records):
        names, width = ["", *names[:-1]], usual  # R's write.table gives its row names no heading
    if grid.delimiter == "\t" and width > usual == sum(map(bool, names)) == fields[records].max():
        names, width = [name for name in names if name], usual  # extra tabs line the names up on screen
    needed, against = width, f"most rows have {width}"
    if header.row is not None:
        needed = max(place + 1 for place, name in enumerate(names) if name or not place)
        against = f"row {header.row + 1} has {counted(width, 'name')}"
    long, short = filled[records, width:].any(axis=1), fields[records] < needed
    wrong, advice = long, f"put cells that hold {quoted(grid.delimiter or '')} in quotes"
    if grid.delimiter == " ":
        wrong = long | short
        advice = "in space-separated text, put names with spaces in quotes and write NA for a missing value"
    for row in records[wrong]:
        raise InputError(
            f"row {row + 1} has {counted(fields[row], 'field')}, but {against}; {advice}, or see --delimiter "
            "and --header"
        )
    if short.any():
        rows = _rows(records[short].tolist())
        remarks.warnings.append(f"Too few fields in {rows}; the last cells there count as missing.")
    return names


def _are_row_names(grid: Grid, records: Ints) -> bool:
    labels = grid.columns[0].take(records).texts(slice(1000))
    return len(set(labels)) == len(labels) and all(
        label.isdigit() or unit_of(label) != "" for label in labels
    )
