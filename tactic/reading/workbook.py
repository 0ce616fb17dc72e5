"""A sheet of an xlsx, xls or ods workbook as a grid of cells."""

import io
import re
import zipfile
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.cells import Cells, Grid, Remarks
from tactic.reading.numbers import spell, unit_of
from tactic.tables.names import counted, listed, quoted


def read_workbook(content: bytes, source: str, sheet: str | int | None, remarks: Remarks) -> Grid:
    try:
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                limits.check_bytes(sum(part.file_size for part in archive.infolist()), f"unpacked, {source}")
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            name, rows = _choose_sheet(book, source, sheet)
            others = [other for other in book.sheet_names if other != name]
        hidden = _count_hidden_rows(content, name) if b"xl/workbook.xml" in content else 0
    except InputError:
        raise
    except PasswordError as error:
        raise InputError(f"{source} is protected by a password; save a copy without one") from error
    except Exception as error:  # calamine, zipfile and the XML parser each have errors of their own
        raise InputError(
            f"{source} is damaged, or is not a workbook ({error}); unpack it if it is an archive, or save "
            "it again as xlsx or CSV"
        ) from error
    if not rows:
        raise InputError(f"the sheet {quoted(name)} of {source} is empty")
    unread = f", and not {listed(map(quoted, others))}" if others else ""
    remarks.notes.append(f"The table is on the sheet {quoted(name)}{unread}.")
    if hidden:
        remarks.warnings.append(
            f"Read {counted(hidden, 'row')} that the sheet hides or filters out; delete any that you do not want."
        )
    return Grid([Cells.of([spell(value) for value in column]) for column in zip(*rows, strict=True)])


def _choose_sheet(
    book: CalamineWorkbook, source: str, sheet: str | int | None
) -> tuple[str, list[list[Any]]]:
    """The sheet asked for, or the only one that holds a table."""

    def rows_of(name: str) -> list[list[Any]]:
        found = book.get_sheet_by_name(name)
        rows = found.to_python(skip_empty_area=False) if found.height else []
        for (top, left), (bottom, right) in found.merged_cell_ranges or ():
            for value in [cell for row in rows[top : top + 1] for cell in row[left : left + 1]]:
                # Words across several columns are a title or a group's name, and stay in the first.
                span = slice(left, left + 1 if isinstance(value, str) else right + 1)
                for row in rows[top : bottom + 1]:
                    row[span] = [value] * len(row[span])
        return rows

    names = book.sheet_names
    if sheet is not None:
        by_number = {str(number): name for number, name in enumerate(names, 1)}
        name = str(sheet) if str(sheet) in names else by_number.get(str(sheet), "")
        if not name:
            raise InputError(f"{source} has no sheet {quoted(str(sheet))}, only {listed(map(quoted, names))}")
        return name, rows_of(name)
    sheets = {
        about.name: rows_of(about.name)
        for about in book.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    }
    if not sheets:
        raise InputError(f"{source} has no visible sheet of cells; choose a hidden one with --sheet")
    tables = [name for name, rows in sheets.items() if _holds_table(rows)]
    if len(tables) > 1:
        raise InputError(
            f"{source} has tables on the sheets {listed(map(quoted, tables))}; choose with --sheet"
        )
    name = tables[0] if tables else max(sheets, key=lambda name: len(sheets[name]))
    return name, sheets[name]


def _holds_table(rows: list[list[Any]]) -> bool:
    numeric = (sum(unit_of(spell(value)) is not None for value in row[:50]) >= 2 for row in rows[:300])
    return sum(numeric) >= limits.MIN_ROWS


def _count_hidden_rows(content: bytes, name: str) -> int:
    """Count them in the XML of an xlsx sheet, since calamine does not tell."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        keys = [b for sheet in sheets for a, b in sheet.items() if sheet.get("name") == name and "}id" in a]
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        target = next(link.attrib["Target"] for link in links if link.get("Id") in keys)
        xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    return len(re.findall(rb'<(?:\w+:)?row [^>]*hidden="(?:1|true)"[^>/]*>', xml))
