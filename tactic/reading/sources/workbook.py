"""A sheet of an xlsx, xls or ods workbook as a grid of cells."""

import io
import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.cells import Cells, Grid, Remarks
from tactic.reading.numbers import spell, unit_of
from tactic.tables.names import counted, listed, quoted


def read_workbook(content: bytes, source: Path, sheet: str | int | None, remarks: Remarks) -> Grid:
    """The sheet asked for, or the only visible one that holds a table."""
    archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
    limits.check_size(bytes=sum(part.file_size for part in archive.infolist()) if archive else 0)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    names, usual = book.sheet_names, (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    wanted = [about.name for about in book.sheets_metadata if (about.typ, about.visible) == usual]
    if sheet is not None:
        by_number = [name for number, name in enumerate(names, 1) if str(number) == str(sheet)]
        wanted = [str(sheet)] if str(sheet) in names else by_number
    if not wanted:
        raise InputError(f"{source} has no sheet {sheet or 'in view'!r}; --sheet takes one of {names}")
    sheets = {name: _rows(book.get_sheet_by_name(name)) for name in wanted}
    tables = [name for name, rows in sheets.items() if sum(map(_has_numbers, rows[:300])) >= limits.MIN_ROWS]
    if len(tables) > 1:
        raise InputError(f"{source} has tables on {listed(map(quoted, tables))}; choose with --sheet")
    name = max(tables or sheets, key=lambda name: len(sheets[name]))
    if not sheets[name]:
        raise InputError(f"the sheet {quoted(name)} of {source} is empty")
    others = listed(quoted(other) for other in names if other != name)
    remarks.notes.append(f"The table is on the sheet {quoted(name)}{others and f', and not {others}'}.")
    if archive and "xl/workbook.xml" in archive.namelist() and (hidden := _count_hidden_rows(archive, name)):
        remarks.warnings.append(f"Read {counted(hidden, 'row')} that the sheet hides or filters out.")
    return Grid([Cells.of(column) for column in zip(*sheets[name], strict=True)])


def _rows(sheet: CalamineSheet) -> list[list[str]]:
    rows = [list(map(spell, row)) for row in sheet.to_python(skip_empty_area=False)] if sheet.height else []
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        for cell in [cell for row in rows[top : top + 1] for cell in row[left : left + 1]]:
            # Words across several columns are a title or a group's name, and stay in the first.
            span = slice(left, left + 1 if unit_of(cell) is None else right + 1)
            for row in rows[top : bottom + 1]:
                row[span] = [cell] * len(row[span])
    return rows


def _has_numbers(row: list[str]) -> bool:
    return sum(unit_of(cell) is not None for cell in row[:50]) >= 2


def _count_hidden_rows(archive: zipfile.ZipFile, name: str) -> int:
    """Count them in the XML of an xlsx sheet, since calamine does not tell."""
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    keys = [b for sheet in sheets for a, b in sheet.items() if sheet.get("name") == name and "}id" in a]
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") in keys)
    xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    return len(re.findall(rb'<(?:\w+:)?row [^>]*hidden="(?:1|true)"[^>/]*>', xml))
