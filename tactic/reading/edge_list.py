"""A graph as a file of `source,target` rows."""

from collections.abc import Hashable, Sequence
from pathlib import Path

import numpy as np

from tactic.arrays import Bools
from tactic.errors import InputError
from tactic.reading.sources.text import DELIMITERS, decode, read_bytes, split_rows
from tactic.tables.names import NameIndex, counted, name_of, quoted

_HEADERS = (("source", "target"), ("from", "to"), ("cause", "effect"), ("parent", "child"))


def read_edge_list(path: Path | str, names: Sequence[str]) -> Bools:
    """(d, d) over `names`. The header may be left out, and further columns are ignored."""
    text, index = decode(read_bytes(Path(path)), Path(path))[0], NameIndex(names)

    def merit(rows: list[tuple[str, ...]]) -> tuple[int, int]:
        known = (cell in index or cell.casefold() in sum(_HEADERS, ()) for row in rows[:99] for cell in row)
        return sum(known), sum(len(row) > 1 for row in rows)

    split = max((split_rows(text, delimiter) for delimiter in DELIMITERS.values()), key=merit)
    rows = [(number, row) for number, row in enumerate(split, 1) if any(row)]
    first = [cell.casefold() for _, row in rows[:1] for cell in row]
    places = [(first.index(a), first.index(b)) for a, b in _HEADERS if a in first and b in first]
    (source, target), *_ = places or [(0, 1)]
    graph = np.zeros((len(names), len(names)), dtype=bool)
    for number, row in rows[bool(places) :]:
        where = f"{path}, row {number}"
        if len(row) <= max(source, target):
            raise InputError(f"{where}: expected source,target but found {counted(len(row), 'field')}")
        add_edge(graph, index, row[source], row[target], where)
    return graph


def add_edge(graph: Bools, index: NameIndex, source: Hashable, target: Hashable, where: str) -> None:
    start, end = index.place(source, where), index.place(target, where)
    if start == end:
        raise InputError(f"{where}: {quoted(name_of(source))} cannot cause itself")
    graph[start, end] = True
