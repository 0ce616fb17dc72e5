"""A sheet of an xlsx, xls or ods workbook as a grid of cells."""

import io
from itertools import pairwise
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.cells import Cells, Grid, Remarks
from tactic.reading.numbers import spell, unit_of
from tactic.reading.sources.workbook_parts import FAR, MOST_STRAYS, count_hidden_rows, without_stray_cells
from tactic.tables.names import counted, listed, quoted


def read_workbook(content: bytes, source: Path, sheet: str | int | None, remarks: Remarks) -> Grid:
    """Read the sheet asked for, or the only visible one that holds a table."""
    content, strays = without_stray_cells(content)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    names, usual = book.sheet_names, (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    wanted = [about.name for about in book.sheets_metadata if (about.typ, about.visible) == usual]
    if sheet is not None:
        by_number = [name for number, name in enumerate(names, 1) if str(number) == str(sheet)]
        wanted = [str(sheet)] if str(sheet) in names else by_number
    if not wanted:
        raise InputError(f"{source} has no sheet {sheet or 'in view'!r}; --sheet takes one of {names}")
    sheets = {name: _rows(book.get_sheet_by_name(name), strays.setdefault(name, [])) for name in wanted}
    tables = [name for name, rows in sheets.items() if _holds_table(rows)]
    if len(tables) > 1:
        raise InputError(f"{source} has tables on {listed(map(quoted, tables))}; choose with --sheet")
    name = max(tables or sheets, key=lambda name: sum(map(len, sheets[name])))
    if not sheets[name]:
        raise InputError(f"the sheet {quoted(name)} of {source} is empty")
    others = listed(quoted(other) for other in names if other != name)
    remarks.notes.append(f"The table is on the sheet {quoted(name)}{others and f', and not {others}'}.")
    if strays[name]:
        remarks.warnings.append(f"Left out what lies far from the table: {listed(strays[name], 5)}.")
    if hidden := count_hidden_rows(content, name):
        remarks.warnings.append(f"Read {counted(hidden, 'row')} that the sheet hides or filters out.")
    return Grid([Cells.of(column) for column in zip(*sheets[name], strict=True)])


def _rows(sheet: CalamineSheet, strays: list[str]) -> list[list[str]]:
    """Spell out the sheet's cells, but for a few rows far below the others, which are added to `strays`."""
    values = sheet.to_python(skip_empty_area=False) if sheet.height else []
    filled = [place for place, row in enumerate(values) if row.count("") < len(row)]
    for last, following in pairwise(filled[-MOST_STRAYS:]):
        if following - last > FAR and last >= filled[len(filled) // 2]:
            strays += [f"row {place + 1}" for place in filled if place > last]
            values = values[: last + 1]
            break
    rows = [list(map(spell, row)) for row in values]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        for cell in [cell for row in rows[top : top + 1] for cell in row[left : left + 1]]:
            # Words across several columns are a title or a group's name, and stay in the first.
            span = slice(left, left + 1 if unit_of(cell) is None else right + 1)
            for row in rows[top : bottom + 1]:
                row[span] = [cell] * len(row[span])
    return rows


def _holds_table(rows: list[list[str]]) -> bool:
    """Say whether two columns hold enough numbers or recurring answers, as notes and codebooks do not."""
    usable = 0
    for column in zip(*rows[: limits.HEAD_ROWS], strict=True):
        cells = [cell for cell in column if cell]
        recurring = len(cells) > limits.MIN_ROWS and 1 < len(set(cells[1:])) <= len(cells) / 2
        usable += recurring or sum(unit_of(cell) is not None for cell in cells) >= limits.MIN_ROWS
        if usable == 2:
            return True
    # A table with its variables in rows is short and wide.
    return sum(sum(unit_of(cell) == "" for cell in row[:50]) >= 2 * limits.MIN_ROWS for row in rows[:20]) >= 2
