"""Required edges, forbidden edges and tiers, by column name: read, checked and turned into masks."""

import os
import reprlib
from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from tactic.errors import InputError
from tactic.graphs.dag import reachability
from tactic.graphs.knowledge import Knowledge
from tactic.reading.edge_list import add_edge
from tactic.reading.text import decode, read_bytes
from tactic.tables.names import NameIndex, listed, quoted


def read_knowledge(
    source: Any, names: Sequence[str], left_out: Sequence[str] = (), labels: Mapping[str, Any] | None = None
) -> Knowledge:
    """Read a YAML file or a mapping. Columns that were `left_out` may be named, except in a required edge."""
    is_file = isinstance(source, str | os.PathLike)
    where, content = (str(source), _load(Path(source))) if is_file else ("knowledge", source)
    if not isinstance(content, Mapping):
        raise InputError(f"{where} must have the sections required, forbidden or tiers")
    for key in content.keys() - {"required", "forbidden", "tiers"}:
        raise InputError(f"{where}: unknown section {key!r}; the sections are required, forbidden and tiers")
    index, known, d = NameIndex([*names, *left_out], labels), [*map(quoted, [*names, *left_out])], len(names)
    required, forbidden = np.zeros((2, len(known), len(known)), dtype=bool)
    for section, graph in (("required", required), ("forbidden", forbidden)):
        for start, end in _entries(content.get(section), where, "edge as [source, target]", 2):
            add_edge(graph, index, start, end, f"{where}, {section}")
    tier = np.full(len(known), np.nan)  # NaN is neither earlier nor later
    for number, entry in enumerate(_entries(content.get("tiers"), where, "tier as [name, name, ...]"), 1):
        for place in (index.place(name, f"{where}, tiers") for name in entry):
            if tier[place] < number:
                raise InputError(f"{where}: {known[place]} is in tiers {tier[place]:.0f} and {number}")
            tier[place] = number
    backwards, reach = tier[:, None] > tier[None, :], reachability(required)
    for start, end in np.argwhere(required):
        edge = f"{where}: the required edge {known[start]} -> {known[end]}"
        if max(start, end) >= d:
            raise InputError(f"{edge} needs {known[max(start, end)]}, which was left out")
        if forbidden[start, end]:
            raise InputError(f"{edge} is also forbidden")
    if cycle := [known[node] for node in np.flatnonzero(reach.diagonal())]:
        raise InputError(f"{where}: the required edges form a cycle through {listed(cycle)}")
    for start, end in np.argwhere(reach & backwards):
        raise InputError(
            f"{where}: required edges lead from {known[start]} in tier {tier[start]:.0f} back to "
            f"{known[end]} in tier {tier[end]:.0f}; tiers are listed earliest first"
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
    text = decode(read_bytes(path), path)[0]
    try:
        return yaml.load(text, _NamesLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        line = f", line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        raise InputError(
            f"{path}{line}: not valid YAML: {getattr(error, 'problem', error)}; indent with spaces, and put "
            "names that hold punctuation in quotes"
        ) from error


def _entries(section: Any, where: str, form: str, length: int | None = None) -> Iterator[Sequence[Hashable]]:
    entries = section if isinstance(section, list | tuple) else [section]
    for entry in () if section in (None, "", "null", "~") else entries:
        if not isinstance(entry, list | tuple) or len(entry) != (length or len(entry)):
            raise InputError(f"{where}: write each {form}, in a list; not {reprlib.repr(entry)}")
        yield entry
