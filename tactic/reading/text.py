"""CSV, TSV and space-separated text as a grid of cells."""

import re
from collections import defaultdict
from pathlib import Path
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.cells import Cells, Grid, Remarks
from tactic.reading.numbers import unit_of
from tactic.reading.options import DELIMITER_NAMES, ReadOptions
from tactic.tables.names import quoted

# With more code pages to choose from, Western names are often guessed wrong.
_GUESSES = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251"]
_MOST_COMMENTS = limits.HEAD_ROWS - 50


def read_bytes(path: Path) -> bytes:
    try:
        limits.check_bytes(path.stat().st_size, str(path))
        with path.open("rb") as file:
            content = file.read() if path.is_file() else file.read(limits.MAX_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{path} does not exist") from None
    except IsADirectoryError:
        raise InputError(f"{path} is a folder, not a file") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    limits.check_bytes(len(content), str(path))  # a pipe's size is known only now
    return content


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))[0]


def decode(content: bytes, source: str, encoding: str | None = None) -> tuple[str, str]:
    """The text with Unix line ends, and the name of the encoding that it was in."""
    if encoding is None and (b"\0" in content[:4] or "\ufffd" in content.decode(errors="replace")):
        from charset_normalizer import from_bytes

        guess = from_bytes(content, cp_isolation=_GUESSES, threshold=1, preemptive_behaviour=False).best()
        encoding = guess and guess.encoding.replace("_", "-")
    encoding = encoding or "utf-8"
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        raise InputError(
            f"{source} is not {encoding} text; name its encoding with --encoding, or save it as UTF-8"
        ) from error
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", text[:50_000])) > 0.02 * len(text[:50_000]) + 2:
        raise InputError(f"{source} is not text; TACTIC reads CSV, TSV, xlsx, xls, ods, Parquet and npy")
    # DOS programs end a file with Ctrl-Z, and fixed-width exports pad with NUL.
    text = re.sub("\r\r?\n|\r", "\n", text.removeprefix("\ufeff").removesuffix("\x1a").replace("\0", ""))
    if not text.strip():
        raise InputError(f"{source} is empty")
    return text, encoding


def read_delimited(content: bytes, source: str, options: ReadOptions, remarks: Remarks) -> Grid:
    text, encoding = decode(content, source, options.encoding)
    if re.match(r'(?i)\s*(\[\s*[{\[]|\{\s*"|<\?xml|<!doctype|<html|<table)', text[:200]):
        raise InputError(f"{source} holds JSON, XML or HTML; save the table as CSV or xlsx")
    if re.match(f"(#+( .*)?\n){{{_MOST_COMMENTS}}}", text):
        raise InputError(f"{source} begins with {_MOST_COMMENTS} or more lines of comments; delete them")
    limits.check_rows(text.count("\n") - limits.HEAD_ROWS)
    lines = text.split("\n", limits.HEAD_ROWS)
    head, rest = lines[: limits.HEAD_ROWS], lines[limits.HEAD_ROWS :]
    sample = "\n".join([line for line in head if line.strip(' \t,;|"')][-30:]) or head[0]
    declared = re.fullmatch(r'"?sep=([\t -!#-~])"?', head[0])
    delimiter = options.delimiter_character or (declared[1] if declared else _find_delimiter(sample))
    name = {mark: name for name, mark in DELIMITER_NAMES.items()}.get(delimiter, quoted(delimiter))
    remarks.notes.append(f"The file is {name}-separated {encoding} text.")
    if options.encoding is None and not encoding.startswith("utf"):
        remarks.notes.append("That encoding is a guess; if names look wrong, give it with --encoding.")
    width = mode(map(len, split_rows(sample, delimiter) or [[""]]))
    if delimiter == " ":
        text = "\n".join([*(_quote_names(line, width) for line in head), *rest])
    grid = _split(text, delimiter, width)
    if '"' in text:
        _check_quotes(grid, delimiter, width)
    return grid


def _find_delimiter(sample: str) -> str:
    """The delimiter that cuts `sample` evenly and leaves most digits in whole numbers.

    Ties go to the character that is least likely to be text.
    """
    merits: dict[str, float] = {}
    for delimiter in DELIMITER_NAMES.values():
        rows = split_rows(sample, delimiter)
        widths = [len(row) for row in rows if len(row) > 1]
        cells = [cell for row in rows if len(row) > 1 for cell in row[:50]]
        numbers = [cell for cell in cells if unit_of(cell) is not None]
        # Spaces also part the words of a name, so they need a better case than the others.
        weak = delimiter == " " and len(numbers) <= len(cells) / 2 and max(merits.values(), default=0) >= 0.8
        if widths and not weak:
            evenness = widths.count(mode(widths)) / len(rows)
            merits[delimiter] = evenness * (1 + sum(map(str.isdigit, "".join(numbers))))
    return max(merits, key=merits.__getitem__, default=",")


def split_rows(text: str, delimiter: str) -> list[list[str]]:
    """The fields of each row of a short text."""
    grid = _split(text, delimiter, 1)
    return [row[:count] for row, count in zip(grid.rows(), np.asarray(grid.fields), strict=True)]


def _split(text: str, delimiter: str, width: int) -> Grid:
    """Split with Arrow, which takes rows of one width: those of `width` first, then each other width."""
    if delimiter == " ":
        text = re.sub(r"\t[ \t]*| [ \t]+", " ", text).replace("\n ", "\n").replace(" \n", "\n").strip(" ")
    elif ' "' in text:
        text = re.sub(f'(?<={re.escape(delimiter)}) +(?=")', "", text)
    others: dict[int, dict[int, str]] = defaultdict(dict)

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        others[row.actual_columns][row.number - 1] = row.text
        return "skip"

    def parse(lines: str, count: int) -> pa.Table:
        names, content = [str(place) for place in range(count)], lines.removesuffix("\n").encode() + b"\n"
        return pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
            pyarrow.csv.ParseOptions(
                delimiter, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )

    parts = {width: parse(text, width)}
    fields = np.full(len(parts[width]) + sum(map(len, others.values())), width)
    limits.check_rows(len(fields) - limits.HEAD_ROWS, max([width, *others]))
    for count, lines in sorted(others.items()):
        parts[count], fields[list(lines)] = parse("\n".join(lines.values()), count), count
    table = pa.concat_tables([parts[count] for count in sorted(parts)], promote_options="default")
    order, blank = np.argsort(np.argsort(fields, kind="stable")), Cells.of([""]).array[0]
    columns = (pc.utf8_trim_whitespace(pc.coalesce(column.combine_chunks(), blank)) for column in table)
    return Grid([Cells(column).take(order) for column in columns], delimiter, fields)


def _quote_names(line: str, width: int) -> str:
    """Mark off `width` fields in a space-separated line that has more words, as a header may."""
    if '"' not in line and len(line.split()) > width:
        for gap in (r"\s+", r"\s{2,}|\t", r"\s+(?![\s(\[])"):
            if len(fields := re.split(gap, line.strip().removeprefix("#").strip())) == width:
                return " ".join(f'"{field}"' for field in fields)
    return line


def _check_quotes(grid: Grid, delimiter: str, width: int) -> None:
    """Refuse a cell of several lines that is really rows of the table, swallowed by a stray quote."""
    for cells in grid.columns:
        long = np.flatnonzero(cells.matches("\n"))
        for row, cell in zip(long, cells.take(long).texts(), strict=True):
            rows = [line.split(delimiter) for line in cell.splitlines()[1:100]]
            numbers = any(sum(unit_of(field.strip()) == "" for field in fields) >= 2 for fields in rows)
            if numbers or sum(len(fields) == width for fields in rows) > max(2, len(rows) / 2):
                raise InputError(
                    f'row {row + 1} opens a quote (") that does not close in that row; remove the quote or '
                    "double it"
                )
