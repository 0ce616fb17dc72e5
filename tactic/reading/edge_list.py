"""A graph as a file with a row for each edge."""

import re
from collections.abc import Hashable, Sequence
from pathlib import Path

import numpy as np

from tactic.arrays import Bools
from tactic.errors import InputError
from tactic.reading.sources.decoding import read_text
from tactic.reading.sources.text import DELIMITERS, split_rows
from tactic.tables.names import NameIndex, counted, name_of, quoted

_SOURCE = re.compile(r"(?i)(.*[\W_])?(source|src|from|cause|parent|regulator|tf|tail|origin)([\W_].*|node)?")
_TARGET = re.compile(
    r"(?i)(.*[\W_])?(target|tgt|dst|to|effect|child|head|destination|outcome)([\W_].*|node)?"
)
_OTHER_MARK = re.compile(r"<-+|<-+>|-+|o-+[o>]|<-+o")
"""What other programs write between two names for an edge that does not lead from the first to the second."""

Row = tuple[str, ...]


def read_edge_list(path: Path | str, names: Sequence[str]) -> Bools:
    """Read a (d, d) graph over `names`. The file may have any header or none, and further columns."""
    text, index = read_text(Path(path)), NameIndex(names)

    def merit(rows: list[Row]) -> tuple[int, int]:
        return sum(cell in index for row in rows[:99] for cell in row), sum(len(row) > 1 for row in rows)

    split = max((split_rows(text, delimiter) for delimiter in DELIMITERS.values()), key=merit)
    rows = [(number, row) for number, row in enumerate(split, 1) if any(row) and not _is_comment(row, index)]
    graph = np.zeros((len(names), len(names)), dtype=bool)
    if not rows:
        return graph
    source, target, has_header = _ends([row for _, row in rows], index)
    for number, row in rows[has_header:]:
        where = f"{path}, row {number}"
        if len(row) <= max(source, target):
            raise InputError(f"{where}: expected source,target but found {counted(len(row), 'field')}")
        for mark in filter(_OTHER_MARK.fullmatch, row[source + 1 : target]):
            raise InputError(f"{where}: {quoted(mark)} is no arrow from the first name to the second")
        add_edge(graph, index, row[source], row[target], where)
    return graph


def _is_comment(row: Row, index: NameIndex) -> bool:
    return bool(re.match("#( |$)|//", row[0])) and row[0] not in index


def _ends(rows: list[Row], index: NameIndex) -> tuple[int, int, bool]:
    """Find the columns of the sources and the targets, and say whether the first row is a header.

    They are the first two columns that hold names, unless the headings say otherwise.
    """
    first, body = rows[0], rows[1:100] or rows
    # A column without a heading numbers the rows, and its numbers may happen to be names.
    known = [
        sum(row[place] in index for row in body if place < len(row)) if heading else 0
        for place, heading in enumerate(first)
    ]
    named = [place for place, count in enumerate(known) if count > max(known) / 2]
    if len(named) < 2:
        named = list(range(max(len(first), 2)))
    headings = dict(enumerate(first))
    sources = [place for place in named if _SOURCE.fullmatch(headings.get(place, ""))]
    targets = [
        place for place in named if _TARGET.fullmatch(headings.get(place, "")) and place not in sources
    ]
    source = (sources or [place for place in named if place not in targets[:1]])[0]
    target = (targets or [place for place in named if place != source])[0]
    ends = [headings.get(source, ""), headings.get(target, "")]
    usual = [end.casefold() for end in ends] in (["source", "target"], ["from", "to"], ["cause", "effect"])
    # One name beside an unknown word is a misspelt edge, unless that word says what its column holds.
    unknown = [end for end in ends if end not in index]
    telling = any(_SOURCE.fullmatch(word) or _TARGET.fullmatch(word) for word in unknown)
    if usual or telling or (len(unknown) == 2 and len(rows) > 1):
        return source, target, True
    return named[0], named[1], False


def add_edge(graph: Bools, index: NameIndex, source: Hashable, target: Hashable, where: str) -> None:
    """Add the edge between two names to `graph`. `where` begins the message if that is impossible."""
    start, end = index.place(source, where), index.place(target, where)
    if start == end:
        raise InputError(f"{where}: {quoted(name_of(source))} cannot cause itself")
    graph[start, end] = True
