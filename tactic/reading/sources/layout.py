"""Cut the table out of a grid: names on top, and no titles, notes, totals or empty rows and columns."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile

import numpy as np

from tactic.arrays import Bools, Ints
from tactic.errors import InputError
from tactic.reading.cells import Grid, RawTable, Remarks, distinct_names
from tactic.reading.numbers import as_shown, unit_of
from tactic.reading.options import ReadOptions
from tactic.reading.sources.header import Head, find_header
from tactic.tables.names import counted, listed, tidy

_SUMMARY = re.compile(
    r"(?i)(grand |sub-?)?(totals?|totale|sum|summe|gesamt|somme|mean|average|avg|mittelwert|moyenne|median|"
    r"std|st\.? ?dev|sd|sem|standard deviation|min|max|minimum|maximum|count):?"
)


def find_table(grid: Grid, options: ReadOptions, remarks: Remarks) -> RawTable:
    """Cut the named columns out of `grid`, and remark on each row that is left out."""
    head = Head(grid)
    header, start = find_header(head, options.header)
    filled = np.column_stack([cells.filled() for cells in grid.columns])
    kept = np.asarray(filled.any(axis=1))
    nameless = "No row holds names, so the columns are called x0, x1, ... (--header ROW names one)."
    remarks.notes.append(nameless if header is None else f"The names are in row {header + 1}.")
    if skipped := [row for row in range(start) if kept[row] and row != header]:
        numeric = any(head.is_data(head.rows[row]) for row in skipped)
        (remarks.warnings if numeric else remarks.notes).append(f"Left out {_rows(skipped)}, above the data.")
    kept[:start] = False
    if others := sorted(set(_other_rows(grid, head, header, kept))):
        remarks.warnings.append(f"Left out {_rows(others)}: notes, totals or the header again.")
        kept[others] = False
    if not len(records := np.flatnonzero(kept)):
        raise InputError("the table has no rows of data")
    if empty := (np.flatnonzero(~filled[records[0] : records[-1]].any(axis=1)) + records[0]).tolist():
        remarks.notes.append(f"Left out {_rows(empty)}: empty.")
    names = [""] * len(grid.columns) if header is None else _names(head, header)
    filled = filled[records]
    names = _fit_fields(grid, header, names, records, filled, remarks)
    places = np.flatnonzero(filled.any(axis=0) | (np.array(names) != "")).tolist()
    distinct = dict(zip(distinct_names([names[at] for at in places], remarks), places, strict=True))
    unnamed = [name for name, at in distinct.items() if header is not None and not names[at]]
    columns = {name: grid.columns[at].take(records) for name, at in distinct.items()}
    return RawTable({**columns}, records + 1, grid.delimiter, unnamed, guessed_encoding=grid.guessed_encoding)


def _rows(rows: Sequence[int]) -> str:
    numbers = listed((str(row + 1) for row in rows), 5)
    if len(rows) > 5:
        return f"{len(rows):,} rows ({numbers})"
    return f"row {numbers}" if len(rows) == 1 else f"rows {numbers}"


def _names(head: Head, header: int) -> list[str]:
    """Where names repeat, each takes the name of its group from the row above."""
    names = [tidy(as_shown(name)) for name in head.rows[header]]
    names[0] = re.sub(r"^# (?!of )", "", names[0])
    if header and len({*names} - {""}) < sum(map(bool, names)) and sum(map(bool, head.rows[header - 1])) > 1:
        groups = accumulate(head.rows[header - 1], lambda before, group: str(group or before))
        return [tidy(f"{a} {b}") if b and a != b else b for a, b in zip(groups, names, strict=True)]
    return names


def _other_rows(grid: Grid, head: Head, header: int | None, kept: Bools) -> Iterator[int]:
    """The rows among or below the data that are not records."""
    for row in np.flatnonzero(kept)[::-1][:30].tolist():
        cells, *above = grid.rows(max(0, row - 30), row + 1)[::-1]
        (numbers, words), (label, *more) = head.count(cells), filter(None, cells)
        # `average` under a column of names is a summary, but under a column of ratings it is a rating.
        same = grid.columns[cells.index(label)].matches(f"^{re.escape(label[:30])}$") & kept
        firsts = {other[0] for other in grid.rows(max(0, row - 1), row + 2)} - {label}
        person = label in ("Max", "Min") and all(firsts) and not any(map(_SUMMARY.fullmatch, firsts))
        summary = _SUMMARY.fullmatch(label) and same.sum() == 1 and not person
        sentence = words or (not more and (" " in label or not label[0].isalnum() or not head.units))
        remark = sentence and not numbers and len(more) < max(1, head.width // 2)
        set_apart = not all(map(any, takewhile(lambda other: not head.is_data(other), above)))
        if not (summary or remark or (set_apart and (label.endswith(":") or words >= max(1, numbers)))):
            break
        yield row
    comments = np.flatnonzero(kept & grid.columns[0].matches("^#( |$)")).tolist()
    yield from (row for row in comments if not head.is_data(grid.rows(row, row + 1)[0]))
    if header is not None and all(unit_of(name) is None for name in head.rows[header]):
        names = head.rows[header]
        place = names.index(max(names, key=len))
        alike = np.flatnonzero(kept & grid.columns[place].matches(f"^{re.escape(names[place][:100])}"))
        yield from (row for row in alike[:10_000].tolist() if grid.rows(row, row + 1)[0] == names)


def _fit_fields(
    grid: Grid, header: int | None, names: list[str], records: Ints, filled: Bools, remarks: Remarks
) -> list[str]:
    """Check that each row of a text file has as many fields as there are names, and return the names."""
    if grid.fields is None:
        return names
    fields, labels = grid.fields[records], grid.columns[0].take(records).sample()
    usual = int(np.bincount(fields).argmax())
    width = usual if header is None else int(grid.fields[header])
    distinct = len({cell for cell in labels if cell.isdigit() or unit_of(cell) != ""}) == len(labels)
    if width == usual - 1 and filled[:, width].any() and distinct:
        names, width = ["", *names[:-1]], usual  # R's write.table gives its row names no heading
    if grid.delimiter == "\t" and width > usual == sum(map(bool, names)) == fields.max():
        names, width = sorted(names, key=lambda name: not name), usual  # extra tabs line the names up
    short = fields < max((place + 1 for place, name in enumerate(names) if name), default=width)
    for row in records[filled[:, width:].any(axis=1) | (short & (grid.delimiter == " "))]:
        against = "most rows have" if header is None else f"row {header + 1} has"
        raise InputError(
            f"row {row + 1} has {counted(grid.fields[row], 'field')}, but {against} {width}; put cells that "
            f"hold {grid.delimiter!r} in quotes and write NA for a gap, or see --delimiter and --header"
        )
    if rows := records[short].tolist():
        remarks.warnings.append(f"Too few fields in {_rows(rows)}; the last cells there count as missing.")
    return names
