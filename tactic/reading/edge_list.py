"""A graph as a file with a row for each edge."""

import math
import re
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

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


class ListedEdge(NamedTuple):
    """One row of an edge list. Its ends are places among the table's names."""

    source: int
    target: int
    lag: int | None
    """The delay in steps, or None if the row gives none."""


def read_edge_list(path: Path | str, names: Sequence[str]) -> Bools:
    """Read a (d, d) graph over `names`, which has an edge wherever the file has one at any lag."""
    graph = np.zeros((len(names), len(names)), dtype=bool)
    for edge in read_listed_edges(path, names):
        graph[edge.source, edge.target] = True
    return graph


def read_listed_edges(path: Path | str, names: Sequence[str]) -> list[ListedEdge]:
    """Read each row's edge. The file may have any header or none, and further columns.

    A column headed `lag` gives the delays, and several rows may give one pair several. A delayed edge from a
    column to itself is passed over, since any column of a series may follow its own past.
    """
    text, index = read_text(Path(path)), NameIndex(names)

    def merit(rows: list[Row]) -> tuple[int, int]:
        return sum(cell in index for row in rows[:99] for cell in row), sum(len(row) > 1 for row in rows)

    split = max((split_rows(text, delimiter) for delimiter in DELIMITERS.values()), key=merit)
    rows = [(number, row) for number, row in enumerate(split, 1) if any(row) and not _is_comment(row, index)]
    if not rows:
        return []
    source, target, has_header = _ends([row for _, row in rows], index)
    headings = [heading.casefold() for heading in rows[0][1]] if has_header else []
    lag_places = [
        at for at, heading in enumerate(headings) if heading == "lag" and at not in (source, target)
    ]
    edges = []
    for number, row in rows[has_header:]:
        where = f"{path}, row {number}"
        if len(row) <= max(source, target):
            raise InputError(f"{where}: expected source,target but found {counted(len(row), 'field')}")
        for mark in filter(_OTHER_MARK.fullmatch, row[source + 1 : target]):
            raise InputError(f"{where}: {quoted(mark)} is no arrow from the first name to the second")
        lag = checked_lag(next((row[at] for at in lag_places if at < len(row)), None), where)
        start, end = index.place(row[source], where), index.place(row[target], where)
        if start != end:
            edges.append(ListedEdge(start, end, lag))
        elif not lag:
            raise InputError(f"{where}: {quoted(row[source])} cannot cause itself, except with a lag")
    return edges


def checked_lag(given: Any, where: str) -> int | None:
    """Return a lag as a whole number of steps, or None for a blank. `where` begins any message."""
    if given is None or str(given).strip().casefold() in ("", "na", "nan", "<na>"):
        return None
    try:
        lag = float(given)
    except (TypeError, ValueError):
        lag = math.nan
    if not (lag >= 0 and lag.is_integer()):
        raise InputError(f"{where}: a lag is a whole number of steps from 0, not {quoted(str(given))}")
    return int(lag)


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
