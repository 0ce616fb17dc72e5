"""CSV, TSV and whitespace-separated text as a grid of cells."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.csv

from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.cells import Cells
from tactic.reading.dialect import find_delimiter, split_rows
from tactic.reading.encoding import to_utf8
from tactic.reading.options import DELIMITER_NAMES, ReadOptions
from tactic.reading.raw import HEAD_ROWS, Grid
from tactic.reading.remarks import Remarks
from tactic.tables.names import quoted

_BLOCK_ROWS = 20_000
_MOST_COMMENTS = HEAD_ROWS - 50


def read_delimited(content: bytes, source: str, options: ReadOptions, remarks: Remarks) -> Grid:
    content, encoding = to_utf8(content, source, options.encoding)
    if re.match(rb'\s*(\[\s*[{\[]|\{\s*"|<\?xml|<!doctype|<html|<table)', content[:200], re.IGNORECASE):
        raise InputError(f"{source} holds JSON, XML or HTML; save the table as CSV or xlsx")
    if (line_count := content.count(b"\n")) > limits.MAX_ROWS + HEAD_ROWS:
        limits.check_rows(line_count)
    lines = [line.decode() for line in islice(io.BytesIO(content), HEAD_ROWS)]
    if all(re.match(r"#+( |$)", line) for line in lines[:_MOST_COMMENTS]) and len(lines) > _MOST_COMMENTS:
        raise InputError(f"{source} begins with {_MOST_COMMENTS} or more lines of comments; delete them")
    declared = re.fullmatch(r'"?sep=([\t -!#-~])"?\n', lines[0])
    delimiter = options.delimiter_character or (declared[1] if declared else find_delimiter(lines))
    _describe(delimiter, encoding, options, remarks)

    stream = io.BytesIO(content)
    rows = split_rows((line.decode() for line in stream), delimiter)
    head = list(islice(rows, HEAD_ROWS))
    width = Counter(len(row) for row in head if row).most_common(1)[0][0] if any(head) else 1
    if delimiter == " ":
        head = [_join_names(line, row, width) for line, row in zip(lines, head, strict=True)]
    if not options.columns:
        limits.check_columns(_usual_filled(head) - sum(name.count(",") + 1 for name in options.exclude))
    blocks = [_block(head), *(_regular_rest(content, stream.tell(), delimiter, width) or _ragged_rest(rows))]
    return _stack(blocks, delimiter)


def _describe(delimiter: str, encoding: str, options: ReadOptions, remarks: Remarks) -> None:
    name = {mark: name for name, mark in DELIMITER_NAMES.items()}.get(delimiter, quoted(delimiter))
    remarks.notes.append(f"The file is {name}-separated {encoding} text.")
    if options.encoding is None and not encoding.startswith("utf"):
        remarks.notes.append("That encoding is a guess; if names look wrong, give it with --encoding.")


def _usual_filled(rows: list[list[str]]) -> int:
    return int(np.median([sum(map(bool, row)) for row in rows]))


def _join_names(line: str, words: list[str], width: int) -> list[str]:
    """Find `width` fields in a space-separated line that has more words, as a header may."""
    if len(words) > width:
        bare = line.strip().removeprefix("#").strip()
        for gap in (r"\s+", r"\s{2,}|\t", r"\s+(?![\s(\[])"):
            if len(fields := re.split(gap, bare)) == width:
                return fields
    return words


def _block(rows: list[list[str]]) -> Grid:
    columns = [Cells.of(column) for column in zip_longest(*rows, fillvalue="")]
    return Grid(columns or [Cells.of([""] * len(rows))], fields=np.fromiter(map(len, rows), np.int64))


def _regular_rest(content: bytes, start: int, delimiter: str, width: int) -> list[Grid]:
    """The rows from byte `start` on, read by Arrow if each is one line of `width` fields; else nothing."""
    if delimiter == " " and content.find(b'"', start) < 0:
        content, start = _single_spaced(content[start:]), 0
    elif delimiter == " ":
        return []
    spaced_quotes = content.find(b'"', start) >= 0 and content.find(b' "', start) >= 0
    if start == len(content) or spaced_quotes:
        return []
    names = [str(place) for place in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(content).slice(start)),
            pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 24),
            pyarrow.csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:
        return []
    if table.num_rows != content.count(b"\n", start) + (not content.endswith(b"\n")):
        return []
    return [
        Grid([Cells(array) for array in batch.columns], fields=np.full(batch.num_rows, width))
        for batch in table.to_batches()
    ]


def _single_spaced(content: bytes) -> bytes:
    content = content.replace(b"\t", b" ")
    while b"  " in content:
        content = content.replace(b"    ", b" ").replace(b"  ", b" ")
    return content.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")


def _ragged_rest(rows: Iterator[list[str]]) -> Iterator[Grid]:
    while chunk := list(islice(rows, _BLOCK_ROWS)):
        yield _block(chunk)


def _stack(blocks: list[Grid], delimiter: str) -> Grid:
    width = max(len(block.columns) for block in blocks)
    limits.check_rows(max(0, sum(map(len, blocks)) - HEAD_ROWS), width)
    padded = [
        block.columns + [Cells.of([""] * len(block))] * (width - len(block.columns)) for block in blocks
    ]
    columns = [Cells.joined([cells.array for cells in parts]) for parts in zip(*padded, strict=True)]
    fields = np.concatenate([block.fields for block in blocks if block.fields is not None])
    return Grid(columns, delimiter, fields)
