"""What calamine does not tell about a workbook: which rows are hidden, and how far its cells are spread."""

import html
import io
import re
import zipfile
from xml.etree import ElementTree

import numpy as np

FAR = 250
"""A few cells beyond this many empty rows or columns are no part of the table."""
MOST_STRAYS = 50
_FILLED_CELL = rb'<(?:\w+:)?c (?:[^>]* )?r="(%s)(%s)"[^>]*(?<!/)>(?!</)'


def without_stray_cells(content: bytes) -> tuple[bytes, dict[str, list[str]]]:
    """Return an xlsx file without the few cells that lie far from all others, and their addresses by sheet.

    Calamine lays out a sheet's whole rectangle, so one cell in the last row would take gigabytes.
    """
    archive = _archive(content)
    if archive is None:
        return content, {}
    strays: dict[str, list[str]] = {}
    trimmed = {}
    for name, part in _sheet_parts(archive).items():
        xml = archive.read(part)
        strays[name] = []
        for column, row in _far_cells(xml):
            strays[name].append(f"cell {(column + row).decode()}")
            xml = trimmed[part] = re.sub(_FILLED_CELL % (column, row) + rb"(?s:.*?)</(?:\w+:)?c>", b"", xml)
    if not trimmed:
        return content, strays
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as copy:
        for part in archive.namelist():
            copy.writestr(part, trimmed.get(part) or archive.read(part))
    return file.getvalue(), strays


def _far_cells(xml: bytes) -> list[tuple[bytes, bytes]]:
    cells = re.findall(_FILLED_CELL % (rb"[A-Z]+", rb"\d+"), xml)
    if not cells:
        return []
    numbers = {letters: _column_number(letters) for letters in {letters for letters, _ in cells}}
    far = np.zeros(len(cells), dtype=bool)
    for places in np.array([(numbers[letters], int(row)) for letters, row in cells]).T:
        tail = np.sort(places)[-min(MOST_STRAYS, len(cells) // 2) - 1 :]
        for gap in np.flatnonzero(np.diff(tail) > FAR)[:1]:
            far |= places > tail[gap]
    return [cells[place] for place in np.flatnonzero(far)]


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def count_hidden_rows(content: bytes, sheet: str) -> int:
    """Count the rows with cells that `sheet` hides or filters out."""
    archive = _archive(content)
    if archive is None:
        return _hidden_rows_of_xls(content, sheet)
    if part := _sheet_parts(archive).get(sheet):
        return len(re.findall(rb'<(?:\w+:)?row [^>]*hidden="(?:1|true)"[^>/]*>', archive.read(part)))
    ods = archive.read("content.xml").decode() if "content.xml" in archive.namelist() else ""
    sheets = re.findall(r'(?s)<table:table [^>]*?table:name="([^"]*)"(.*?)</table:table>', ods)
    rows = "".join(rows for name, rows in sheets if html.unescape(name) == sheet)
    return len(re.findall(r'<table:table-row [^>]*visibility="(?:collapse|filter)"', rows))


def _hidden_rows_of_xls(content: bytes, sheet: str) -> int:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, on_demand=True, logfile=io.StringIO()
        )
        cells = book.sheet_by_name(sheet)
    except Exception:  # xlrd is stricter than calamine, which has read the cells already
        return 0
    return sum(bool(row.hidden) for place, row in cells.rowinfo_map.items() if place < cells.nrows)


def _archive(content: bytes) -> zipfile.ZipFile | None:
    return zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Map each sheet of an xlsx file to the part of the archive that holds it. Other formats have none."""
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.attrib["Target"] for link in links}
    parts = {}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        target = next((targets.get(value, "") for key, value in sheet.items() if key.endswith("}id")), "")
        parts[sheet.attrib["name"]] = target[1:] if target.startswith("/") else f"xl/{target}"
    return {name: part for name, part in parts.items() if part in archive.namelist()}
