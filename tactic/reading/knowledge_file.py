"""Required edges, forbidden edges and tiers, by column name: read, checked and turned into masks."""

import difflib
import os
import reprlib
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from tactic.arrays import Bools, Floats
from tactic.errors import InputError
from tactic.graphs.dag import reachability
from tactic.graphs.knowledge import Knowledge
from tactic.reading.edge_list import add_edge
from tactic.reading.text import read_text
from tactic.tables.names import NameIndex, quoted

_SECTIONS = ("required", "forbidden", "tiers")


def read_knowledge(
    source: str | os.PathLike[str] | Mapping[str, Any],
    names: Sequence[str],
    left_out: Sequence[str] = (),
    labels: Mapping[Hashable, str] | None = None,
) -> Knowledge:
    """Knowledge about `names` from a YAML file or a mapping.

    Columns of the file that were `left_out` of the table may be named too, except in a required edge.
    """
    if isinstance(source, Mapping):
        where, content = "knowledge", source
    elif isinstance(source, str | os.PathLike):
        where, content = str(source), _load(Path(source))
    else:
        raise InputError(f"knowledge must be a YAML file or a dict, not {type(source).__name__}")
    _check_sections(content, where)
    known = [*names, *left_out]
    index = NameIndex(known, labels)
    required = _edges(content.get("required"), index, f"{where}, required")
    forbidden = _edges(content.get("forbidden"), index, f"{where}, forbidden")
    tier = _tiers(content.get("tiers"), index, f"{where}, tiers")
    backwards = tier[:, None] > tier[None, :]

    d = len(names)
    for start, end in np.argwhere(required):
        edge = f"{where}: the required edge {quoted(known[start])} -> {quoted(known[end])}"
        if max(start, end) >= d:
            raise InputError(f"{edge} needs {quoted(known[max(start, end)])}, which was left out")
        if forbidden[start, end]:
            raise InputError(f"{edge} is also forbidden")
    reach = reachability(required)
    if reach.diagonal().any():
        cycle = " -> ".join(quoted(known[node]) for node in _cycle(required, reach))
        raise InputError(f"{where}: the required edges form a cycle: {cycle}")
    for start, end in np.argwhere(reach & backwards):
        raise InputError(
            f"{where}: required edges lead from {quoted(known[start])} in tier {tier[start]:.0f} back to "
            f"{quoted(known[end])} in tier {tier[end]:.0f}; tiers are listed earliest first"
        )
    return Knowledge(required[:d, :d], (forbidden | backwards)[:d, :d])


class _NamesLoader(yaml.BaseLoader):
    """Leaves every scalar as typed, so that `no` and `1.10` stay names, and refuses a repeated key."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise yaml.MarkedYAMLError(problem="a key appears twice", problem_mark=node.start_mark)
        return mapping


def _load(path: Path) -> Any:
    try:
        return yaml.load(read_text(path), _NamesLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(
            f"{path}{line}: not valid YAML: {error.problem}; indent with spaces, and put names that hold "
            "punctuation in quotes"
        ) from error
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{path} is not valid YAML: {str(error).splitlines()[0]}") from error


def _check_sections(content: Any, where: str) -> None:
    if not isinstance(content, Mapping):
        raise InputError(f"{where} must have the sections required, forbidden or tiers")
    for key in content:
        if key not in _SECTIONS:
            close = difflib.get_close_matches(str(key).lower(), _SECTIONS, n=1)
            hint = f"did you mean {close[0]}?" if close else "the sections are required, forbidden and tiers"
            raise InputError(f"{where}: unknown section {quoted(str(key))}; {hint}")


def _is_name(item: Any) -> bool:
    return all(map(_is_name, item)) if isinstance(item, tuple) else isinstance(item, Hashable)


def _entries(section: Any, where: str, form: str) -> list[Any]:
    if section is None or (isinstance(section, str) and section in ("", "null", "~")):
        return []
    if not isinstance(section, list | tuple):
        raise InputError(f"{where}: expected a list of {form}, but found {reprlib.repr(section)}")
    return list(section)


def _edges(section: Any, index: NameIndex, where: str) -> Bools:
    graph = np.zeros((len(index.names),) * 2, dtype=bool)
    for entry in _entries(section, where, "[source, target] pairs"):
        if not (isinstance(entry, list | tuple) and len(entry) == 2 and all(map(_is_name, entry))):
            raise InputError(f"{where}: write each edge as [source, target], not {reprlib.repr(entry)}")
        add_edge(graph, index, entry[0], entry[1], where)
    return graph


def _tiers(section: Any, index: NameIndex, where: str) -> Floats:
    """Each column's tier, from 1; NaN, which compares as neither earlier nor later, if it has none."""
    tier = np.full(len(index.names), np.nan)
    for number, entry in enumerate(_entries(section, where, "lists of names"), 1):
        if not (isinstance(entry, list | tuple) and all(map(_is_name, entry))):
            raise InputError(f"{where}: write each tier as [name, name, ...], not {reprlib.repr(entry)}")
        for name in entry:
            place = index.place(name, where)
            if tier[place] < number:
                raise InputError(
                    f"{where}: {quoted(index.names[place])} is in tiers {tier[place]:.0f} and {number}"
                )
            tier[place] = number
    return tier


def _cycle(graph: Bools, reach: Bools) -> list[int]:
    """One cycle of `graph`, with its first node again at the end."""
    start = int(np.argmax(reach.diagonal()))
    path = [start]
    while path[-1] not in path[:-1]:
        path.append(int(np.argmax(graph[path[-1]] & reach[:, start])))
    return path[path.index(path[-1]) :]
