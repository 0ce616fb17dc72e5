"""Which character separates the fields of a text file, and the fields themselves."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from tactic.errors import InputError
from tactic.reading.options import DELIMITER_NAMES
from tactic.reading.spelling import unit_of

_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t\n]+)')
_JUDGED_LINES = 30


def find_delimiter(lines: Sequence[str]) -> str:
    """The delimiter that cuts the last of `lines` evenly and leaves most digits in whole numbers.

    " " stands for any run of spaces and tabs. Ties go to the character that is least likely to be text.
    """
    lines = [line for line in lines if line.strip(' \t\n,;|"')][-_JUDGED_LINES:]
    merits: dict[str, float] = {}
    for delimiter in DELIMITER_NAMES.values():
        try:
            rows = list(split_rows(lines, delimiter))
        except InputError:
            continue
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            continue
        evenness = max(widths.values()) / len(rows)
        cells = [cell.strip() for row in rows if len(row) > 1 for cell in row[:50]]
        numbers = [cell for cell in cells if unit_of(cell) is not None]
        # Spaces also part the words of a name, so they need a better case than the others.
        if delimiter == " " and merits and len(numbers) <= len(cells) / 2 and max(merits.values()) >= 0.8:
            continue
        merits[delimiter] = evenness * (1 + sum(map(str.isdigit, "".join(numbers))))
    return max(merits, key=merits.__getitem__, default=",")


def split_rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    if delimiter == " ":
        for line in lines:
            plain = '"' not in line and line.isascii()
            yield line.split() if plain else [a.replace('""', '"') or b for a, b in _WORD.findall(line)]
        return
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    number = last_line = 0
    try:
        for number, row in enumerate(reader, 1):
            if reader.line_num > last_line + 1 and any(_holds_rows(cell, delimiter) for cell in row):
                raise InputError(_unclosed(number))
            last_line = reader.line_num
            yield row
    except csv.Error as error:
        raise InputError(_unclosed(number + 1)) from error


def _holds_rows(cell: str, delimiter: str) -> bool:
    """Whether a cell of several lines is really rows of the table that a stray quote has swallowed."""
    rows = [line.split(delimiter) for line in cell.splitlines()[1:]]
    return any(sum(unit_of(field.strip()) == "" for field in row) >= 2 for row in rows)


def _unclosed(row: int) -> str:
    return f'row {row} opens a quote (") that does not close in that row; remove the quote or double it'
