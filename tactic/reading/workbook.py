"""A sheet of an xlsx, xls or ods workbook as a grid of cells."""

import io
import zipfile
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.cells import Cells
from tactic.reading.raw import Grid
from tactic.reading.remarks import Remarks
from tactic.reading.spelling import spell, unit_of
from tactic.tables.names import listed, quoted


def read_workbook(content: bytes, source: str, sheet: str | int | None, remarks: Remarks) -> Grid:
    try:
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                limits.check_bytes(sum(part.file_size for part in archive.infolist()), f"unpacked, {source}")
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            name, rows = _choose_sheet(book, source, sheet)
            others = [other for other in book.sheet_names if other != name]
    except InputError:
        raise
    except PasswordError as error:
        raise InputError(f"{source} is protected by a password; save a copy without one") from error
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, OSError, ValueError) as error:
        raise InputError(
            f"{source} is damaged, or is not a workbook ({error}); unpack it if it is an archive, or save "
            "it again as xlsx or CSV"
        ) from error
    if not rows:
        raise InputError(f"the sheet {quoted(name)} of {source} is empty")
    unread = f", and not {listed(map(quoted, others))}" if others else ""
    remarks.notes.append(f"The table is on the sheet {quoted(name)}{unread}.")
    return Grid([Cells.of([spell(value) for value in column]) for column in zip(*rows, strict=True)])


def _choose_sheet(
    book: CalamineWorkbook, source: str, sheet: str | int | None
) -> tuple[str, list[list[Any]]]:
    """The sheet asked for, or the only one that holds a table."""

    def rows_of(name: str) -> list[list[Any]]:
        found = book.get_sheet_by_name(name)
        return found.to_python(skip_empty_area=False) if found.height else []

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
