"""CSV, TSV and space-separated text as a grid of cells."""

import re
from collections import defaultdict
from pathlib import Path
from statistics import median, mode

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from tactic.arrays import Ints
from tactic.errors import InputError
from tactic.reading.cells import Cells, Grid, Remarks
from tactic.reading.limits import HEAD_ROWS, MOST, check_size
from tactic.reading.numbers import unit_of
from tactic.reading.options import ReadOptions

DELIMITERS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
# With more code pages to choose from, Western names are often guessed wrong.
_GUESSES = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]


def read_bytes(path: Path) -> bytes:
    try:
        check_size(bytes=path.stat().st_size)
        with path.open("rb") as file:
            content = file.read(-1 if path.is_file() else MOST["bytes"] + 1)
    except OSError as error:
        causes = {FileNotFoundError: "does not exist", IsADirectoryError: "is a folder, not a file"}
        raise InputError(f"{path} {causes.get(type(error), f'cannot be read: {error.strerror}')}") from error
    check_size(bytes=len(content))  # a pipe's size is known only now
    return content


def decode(content: bytes, source: Path, encoding: str | None = None) -> tuple[str, str]:
    """The text with Unix line ends, and the name of the encoding that it was in."""
    if encoding is None:
        fitting = charset_normalizer.from_bytes(content, cp_isolation=_GUESSES, threshold=10)
        # It ranks by likeness to prose, which would often garble a table that is valid UTF-8.
        guess = min(fitting, key=lambda fit: fit.encoding != "utf_8" or b"\0" in content[:4], default=None)
        encoding = guess.encoding.replace("_", "-") if guess else "utf-8"
    try:
        text = content.decode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(f"{source} is not {encoding} text; give --encoding, or save it as UTF-8") from error
    # DOS programs end a file with Ctrl-Z, and fixed-width exports pad with NUL.
    text = re.sub("\r\r?\n?", "\n", text.removeprefix("\ufeff").removesuffix("\x1a").replace("\0", ""))
    if not text.strip():
        raise InputError(f"{source} is empty")
    return text, encoding


def read_delimited(content: bytes, source: Path, options: ReadOptions, remarks: Remarks) -> Grid:
    text, encoding = decode(content, source, options.encoding)
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", text[:50_000])) > 0.02 * len(text[:50_000]) + 2:
        raise InputError(f"{source} is not text; TACTIC reads CSV, TSV, xlsx, xls, ods, Parquet and npy")
    if re.match(r'(?i)\s*(\[\s*[{\[]|\{\s*"|<\?xml|<!doctype|<html|<table)', text[:200]):
        raise InputError(f"{source} holds JSON, XML or HTML; save the table as CSV or xlsx")
    if re.match("(#+( .*)?\n){250}", text):
        raise InputError(f"{source} begins with 250 or more lines of comments; delete them")
    check_size(rows=text.count("\n") - HEAD_ROWS)
    lines = text.split("\n", HEAD_ROWS)
    late = [line for line in lines[:HEAD_ROWS] if line.strip(' \t,;|"')][-12:] or lines[:1]
    sample = "\n".join(line for line in late if len(line) < 1000 + 10 * median(map(len, late)))
    declared = re.fullmatch(r'"?sep=([\t -!#-~])"?', lines[0])
    given = options.delimiter or (declared[1] if declared else _find_delimiter(sample))
    delimiter = (DELIMITERS | {"\\t": "\t"}).get(given, given)
    if not re.fullmatch(r"[\x01-\t\x0e-!#-~]", delimiter):
        raise InputError(f"--delimiter takes one character or one of {', '.join(DELIMITERS)}; not {given!r}")
    name = {mark: name for name, mark in DELIMITERS.items()}.get(delimiter, repr(delimiter))
    guessed = options.encoding is None and not encoding.startswith("utf")
    advice = " That encoding is a guess; if names look wrong, give it with --encoding." * guessed
    remarks.notes.append(f"The file is {name}-separated {encoding} text.{advice}")
    width = mode(map(len, split_rows(sample, delimiter) or [("",)]))
    if delimiter == " ":
        text = "\n".join([_quote_names(line, width) for line in lines[:HEAD_ROWS]] + lines[HEAD_ROWS:])
    grid = _split(text, delimiter, width)
    for cells in grid.columns if '"' in text else ():
        for row in np.flatnonzero(cells.matches("\n")):
            # A cell of several lines is really rows of the table if those lines split like them.
            rows = [line.split(delimiter) for line in cells.array[row].as_py().splitlines()[1:100]]
            numbers = any(sum(unit_of(field.strip()) == "" for field in fields) >= 2 for fields in rows)
            if numbers or sum(len(fields) == width for fields in rows) > max(2, len(rows) / 2):
                raise InputError(f'row {row + 1} opens a quote (") that stays open; remove or double it')
    return grid


def _find_delimiter(sample: str) -> str:
    """The first delimiter that cuts `sample` most evenly, and leaves most digits in numbers."""
    merits: dict[str, float] = {}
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
    return max(merits, key=merits.__getitem__, default=",")


def split_rows(text: str, delimiter: str) -> list[tuple[str, ...]]:
    """The fields of each row of a short text."""
    table, fields, order = _parse(text, delimiter, 1)
    rows = list(zip(*(column.to_pylist() for column in table), strict=True))
    return [tuple(map(str.strip, rows[at][:count])) for at, count in zip(order, fields, strict=True)]


def _split(text: str, delimiter: str, width: int) -> Grid:
    table, fields, order = _parse(text, delimiter, width)
    columns, blank = [column.combine_chunks() for column in table], Cells.of([""]).array[0]
    if np.ptp(fields):
        columns = [Cells(pc.coalesce(column, blank)).take(order).array for column in columns]
    return Grid([Cells(pc.utf8_trim_whitespace(column)) for column in columns], delimiter, fields)


def _parse(text: str, delimiter: str, width: int) -> tuple[pa.Table, Ints, Ints]:
    """The rows by their number of fields; and for each row of the text, that number and its place.

    Arrow takes rows of one width, so those of `width` are split first, and then each other width.
    """
    if delimiter == " ":
        text = re.sub(r"\t[ \t]*| [ \t]+", " ", text).replace("\n ", "\n").replace(" \n", "\n").strip(" ")
    elif ' "' in text:
        text = re.sub(f'(?<={re.escape(delimiter)}) +(?=")', "", text)
    others: dict[int, dict[int, str]] = defaultdict(dict)

    def set_aside(row: csv.InvalidRow) -> str:
        others[row.actual_columns][row.number - 1] = row.text
        return "skip"

    def parse(lines: str, count: int) -> pa.Table:
        names, content = [str(place) for place in range(count)], lines.removesuffix("\n").encode() + b"\n"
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
