"""CSV, TSV and space-separated text as a grid of cells."""

import re
from collections import defaultdict
from pathlib import Path
from statistics import median, mode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from tactic.arrays import Ints
from tactic.errors import InputError
from tactic.reading.cells import Cells, Grid, Remarks
from tactic.reading.limits import HEAD_ROWS, check_size
from tactic.reading.numbers import unit_of
from tactic.reading.options import ReadOptions
from tactic.reading.sources.decoding import decode
from tactic.tables.names import counted

DELIMITERS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
_QUOTED_CELL = r'(?<![^{0}\n])"(?:[^"]++|"")*+(?P<closed>"(?= *(?:[{0}\n]|\Z)))?'
"""A cell that begins with a quote, between the delimiters {0}."""
_NUMBERS_IN_A_ROW = re.compile(r"[-+\d.,eE]+( +[-+\d.,eE]+)+")
_HEAD_CHARACTERS = 2_000_000


def read_delimited(content: bytes, source: Path, options: ReadOptions, remarks: Remarks) -> Grid:
    """Decode a text file, find its delimiter, and split it into cells."""
    text, encoding = decode(content, source, options.encoding)
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", text[:50_000])) > 0.02 * len(text[:50_000]) + 2:
        raise InputError(
            f"{source} is not text; TACTIC reads CSV, TSV, xlsx, xls, ods, Stata, SPSS, SAS, Parquet and npy"
        )
    if re.match(r'(?i)\s*(\[\s*[{\[]|\{\s*"|<\?xml|<!doctype|<html|<table)', text[:200]):
        raise InputError(f"{source} holds JSON, XML or HTML; save the table as CSV or xlsx")
    if re.match("(#+( .*)?\n){250}", text):
        raise InputError(f"{source} begins with 250 or more lines of comments; delete them")
    line_count = text.count("\n") + (not text.endswith("\n"))
    check_size(rows=line_count - HEAD_ROWS)
    lines = _first_rows(text)
    late = [line for line in lines if line.strip(' \t,;|"')][-12:] or lines[:1]
    sample = "\n".join(line for line in late if len(line) < 1000 + 10 * median(map(len, late)))
    declared = re.fullmatch(r'"?sep=([\t -!#-~])"?', lines[0])
    given = options.delimiter or (declared[1] if declared else _find_delimiter(sample))
    delimiter = (DELIMITERS | {"\\t": "\t"}).get(given, given)
    if not re.fullmatch(r"[\x01-\t\x0e-!#-~]", delimiter):
        raise InputError(f"--delimiter takes one character or one of {', '.join(DELIMITERS)}; not {given!r}")
    name = {mark: name for name, mark in DELIMITERS.items()}.get(delimiter, repr(delimiter))
    guessed = options.encoding is None and not encoding.startswith(("utf", "ascii"))
    advice = " That encoding is a guess; if names look wrong, give it with --encoding." if guessed else ""
    remarks.notes.append(f"The file is {name}-separated {encoding} text.{advice}")
    width = mode(map(len, split_rows(sample, delimiter) or [("",)]))
    if delimiter == " " and width > 1:
        lines = text.split("\n", HEAD_ROWS)
        if lines[: HEAD_ROWS - 1] == _first_rows(text)[: HEAD_ROWS - 1]:  # no line is part of a longer cell
            text = "\n".join([_quote_names(line, width) for line in lines[:HEAD_ROWS]] + lines[HEAD_ROWS:])
    grid = _split(text, delimiter, width)
    if line_count > len(grid.columns[0].array):  # some cell holds several lines
        _check_quotes(text, delimiter, width, remarks)
    return grid._replace(guessed_encoding=guessed)


def _first_rows(text: str) -> list[str]:
    """Return the first rows, each as one line even if a quoted cell in it has several."""

    def on_one_line(cell: re.Match[str]) -> str:
        return cell[0].replace("\n", " ") if cell["closed"] else cell[0]

    head = text
    if len(text) > _HEAD_CHARACTERS:
        head = text[:_HEAD_CHARACTERS].rpartition("\n")[0] or text
    head = re.sub(_QUOTED_CELL.format("".join(DELIMITERS.values())), on_one_line, head)
    return head.split("\n", HEAD_ROWS)[:HEAD_ROWS]


def _check_quotes(text: str, delimiter: str, width: int, remarks: Remarks) -> None:
    """Refuse a quote that runs over rows and closes no cell. One that does close a cell is valid CSV."""
    row, place = 1, 0
    for cell in re.finditer(_QUOTED_CELL.format(re.escape(delimiter)), text):
        row, place = row + text.count("\n", place, cell.start()), cell.end()
        lines = cell[0].rstrip().split("\n")[1:]
        if lines and not cell["closed"]:
            raise InputError(f'row {row} opens a quote (") that stays open; remove or double it')
        if len(lines) > 2 and delimiter != " " and all(a.count(delimiter) == width - 1 for a in lines[:-1]):
            remarks.warnings.append(
                f"A quoted cell in row {row} takes in {counted(len(lines), 'more line')}, which look like "
                "rows of the table. If they are, remove its quotes."
            )


def _find_delimiter(sample: str) -> str:
    """Find the first delimiter that cuts `sample` most evenly, and leaves most digits in numbers."""
    merits: dict[str, float] = {}
    tabs_suffice = False
    for delimiter in DELIMITERS.values():
        rows = split_rows(sample, delimiter) if delimiter in sample else []
        widths = [len(row) for row in rows if len(row) > 1]
        cells = [cell for row in rows if len(row) > 1 for cell in row]
        numbers = [cell for cell in cells if unit_of(cell) is not None]
        # Spaces also part the words of a name, so they need a better case than the others.
        weak = delimiter == " " and len(numbers) <= len(cells) / 2 and max(merits.values(), default=0) >= 0.8
        if widths and not weak:
            evenness = widths.count(mode(widths)) / len(rows)
            merits[delimiter] = evenness * (1 + sum(map(str.isdigit, "".join(numbers))))
        if delimiter == "\t" and widths and widths.count(mode(widths)) == len(rows) > 1:
            tabs_suffice = not any(_NUMBERS_IN_A_ROW.fullmatch(cell) for cell in {*cells} - {*numbers})
    if tabs_suffice:  # splitting at spaces splits at tabs too, and would also cut labels such as "Group 1"
        merits.pop(" ", None)
    return max(merits, key=merits.__getitem__, default=",")


def split_rows(text: str, delimiter: str) -> list[tuple[str, ...]]:
    """Split each row of a short text into its fields."""
    table, fields, order = _parse(text, delimiter, 1)
    rows = list(zip(*(column.to_pylist() for column in table), strict=True))
    return [tuple(map(str.strip, rows[at][:count])) for at, count in zip(order, fields, strict=True)]


def _split(text: str, delimiter: str, width: int) -> Grid:
    table, fields, order = _parse(text, delimiter, width)
    columns, blank, is_ragged = [], Cells.of([""]).array[0], np.ptp(fields) > 0
    # Each column is let go once it is trimmed, so that the text is never held twice.
    untrimmed = table.columns[::-1]
    del table
    while untrimmed:
        column = pc.utf8_trim_whitespace(untrimmed.pop())
        cells = Cells(column.chunk(0) if column.num_chunks == 1 else column.combine_chunks())
        columns.append(Cells(pc.coalesce(cells.array, blank)).take(order) if is_ragged else cells)
    return Grid(columns, delimiter, fields)


def _parse(text: str, delimiter: str, width: int) -> tuple[pa.Table, Ints, Ints]:
    """The rows by their number of fields; and for each row of the text, that number and its place.

    Arrow takes rows of one width, so those of `width` are split first, and then each other width.
    """
    if delimiter == " ":
        text = re.sub(r"\t[ \t]*| [ \t]+", " ", text).replace("\n ", "\n").replace(" \n", "\n").strip(" ")
    elif '"' in text and ' "' in text:  # the search for one character is far quicker
        text = re.sub(f'(?<={re.escape(delimiter)}) +(?=")', "", text)
    others: dict[int, dict[int, str]] = defaultdict(dict)

    def set_aside(row: csv.InvalidRow) -> str:
        others[row.actual_columns][row.number - 1] = row.text
        return "skip"

    def parse(lines: str, count: int) -> pa.Table:
        names, content = (
            [str(place) for place in range(count)],
            (lines if lines.endswith("\n") else lines + "\n").encode(),
        )
        reading = csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1)
        parsing = csv.ParseOptions(delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False)
        parsing.invalid_row_handler = set_aside
        as_text = csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()))
        return csv.read_csv(pa.BufferReader(content), reading, parsing, as_text)

    parts = {width: parse(text, width)}
    fields = np.full(len(parts[width]) + sum(map(len, others.values())), width)
    check_size(cells=(len(fields) - HEAD_ROWS) * max([width, *others]))
    for count, lines in sorted(others.items()):
        parts[count], fields[list(lines)] = parse("\n".join(lines.values()), count), count
    tables = [parts[count] for count in sorted(parts) if len(parts[count])]
    table = pa.concat_tables(tables, promote_options="default")
    return table, fields, np.argsort(np.argsort(fields, kind="stable"))


def _quote_names(line: str, width: int) -> str:
    """Mark off `width` fields in a space-separated line that has more words, as a header may."""
    if '"' not in line and len(line.split()) > width:
        for gap in (r"\s+", r"\s{2,}|\t", r"\s+(?![\s(\[])"):
            if len(fields := re.split(gap, line.strip().removeprefix("#").strip())) == width:
                return " ".join(f'"{field}"' for field in fields)
    return line
