"""A graph as a file of `source,target` rows."""

from collections.abc import Hashable, Sequence
from pathlib import Path

import numpy as np

from tactic.arrays import Bools
from tactic.errors import InputError
from tactic.reading.options import DELIMITER_NAMES
from tactic.reading.text import read_text, split_rows
from tactic.tables.names import NameIndex, counted, name_of, quoted

_HEADERS = (("source", "target"), ("from", "to"), ("cause", "effect"), ("parent", "child"))


def read_edge_list(path: Path | str, names: Sequence[str]) -> Bools:
    """(d, d) over `names`. The header may be left out, and further columns are ignored."""
    text = read_text(Path(path))
    index = NameIndex(names)
    cells = max(
        (split_rows(text, delimiter) for delimiter in DELIMITER_NAMES.values()),
        key=lambda rows: (
            sum(_header_places(row) is not None for row in rows[:1]),
            sum(cell in index for row in rows[:100] for cell in row),
            sum(len(row) > 1 for row in rows),
        ),
    )
    rows = [(number, row) for number, row in enumerate(cells, 1) if any(row)]
    if not rows:
        raise InputError(f"{path} is empty; a graph without edges still has the header source,target")
    places = _header_places(rows[0][1])
    edges = rows[1:] if places else rows
    source, target = places or (0, 1)
    graph = np.zeros((len(names), len(names)), dtype=bool)
    for number, row in edges:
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


def _header_places(row: list[str]) -> tuple[int, int] | None:
    words = [cell.casefold() for cell in row]
    for source, target in _HEADERS:
        if source in words and target in words:
            return words.index(source), words.index(target)
    return None
