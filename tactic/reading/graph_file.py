"""A user's own causal graph: pairs, a networkx graph, or an edge list, dagitty, GML or GraphML file."""

import os
import re
import reprlib
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np

from tactic.arrays import Bools, Ints
from tactic.errors import InputError
from tactic.reading.dagitty import parse_dagitty
from tactic.reading.edge_list import checked_lag, read_listed_edges
from tactic.reading.sources.decoding import read_bytes, read_text
from tactic.tables.names import NameIndex, name_of, quoted

_DAGITTY = re.compile(r"\s*(dag|pdag|mag|pag|digraph)\b[^{,\n]*\s*\{")
_GML = re.compile(r"^\s*graph\s*\[", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class UserGraph:
    """A graph whose first nodes are columns of the table, and whose others are hidden causes."""

    columns: Ints
    """The table's columns that are nodes, in the table's order."""
    edges: Bools
    """(nodes, nodes): the edges at any lag."""
    lags: Mapping[tuple[int, int], tuple[int, ...]]
    """The lags of those edges that state theirs, in steps. In a series, the others act at some lag."""
    nodes: tuple[str, ...]
    source: str
    """What to call the graph."""

    @property
    def has_delays(self) -> bool:
        """Whether some edge states a lag above 0."""
        return any(map(any, self.lags.values()))

    def refuse_cycle(self, series: bool) -> None:
        """Raise an InputError for a cycle. In a `series`, only one of edges with lag 0 is impossible."""
        instant = [edge for edge, lags in self.lags.items() if 0 in lags]
        graph = nx.DiGraph(instant if series else np.argwhere(self.edges).tolist())
        if not nx.is_directed_acyclic_graph(graph):
            cycle = [start for start, _ in nx.find_cycle(graph)]
            path = " -> ".join(quoted(self.nodes[node]) for node in [*cycle, cycle[0]])
            raise InputError(
                f"{self.source} has a cycle, {path}; remove or turn one of these edges, or give it a lag "
                "above 0 if the rows are a series"
            )


def read_graph(
    graph: Any,
    names: Sequence[str],
    left_out: Sequence[str] = (),
    labels: Mapping[str, Hashable] | None = None,
    series: bool = False,
) -> UserGraph:
    """Read a graph over the columns `names`, and refuse one with an unknown name or an impossible cycle.

    A list of edges cannot name a node without edges, so it is about every column. The other forms are about
    the nodes that they name. `series` says whether the rows may be a series, which a lag above 0 implies.
    """
    index, source = NameIndex([*names, *left_out], labels), "the graph"
    if isinstance(graph, str | os.PathLike):
        source = Path(graph).name
        graph = _from_file(Path(graph).expanduser(), index.names)
    names_its_nodes = isinstance(graph, nx.Graph)
    if not names_its_nodes:
        graph = _from_pairs(graph)
    if not graph.is_directed():
        raise InputError(f"{source} has edges without directions; a causal graph needs them all")
    hidden = [node for node, latent in graph.nodes(data="latent") if latent is True]
    places = {node: index.place(node, source) for node in graph if node not in hidden}
    for place in places.values():
        if place >= len(names):
            raise InputError(
                f"{source} names {quoted(index.names[place])}, which was left out of the table; name the "
                "columns to use with --columns, or remove it from the graph"
            )
    columns = np.unique(list(places.values())) if names_its_nodes else np.arange(len(names))
    if len(columns) < 2:
        raise InputError(f"{source} must name at least two columns")
    nodes = {node: int(np.searchsorted(columns, place)) for node, place in places.items()}
    nodes |= {node: len(columns) + place for place, node in enumerate(hidden)}
    edges = np.zeros((len(columns) + len(hidden),) * 2, dtype=bool)
    lags: dict[tuple[int, int], set[Any]] = {}
    for start, end, given in graph.edges(data="lag"):
        where = f"{source}, the edge {quoted(name_of(start))} -> {quoted(name_of(end))}"
        for one in given if isinstance(given, list | tuple | set) else [given]:
            lag, edge = checked_lag(one, where), (nodes[start], nodes[end])
            if edge[0] == edge[1]:
                if lag:
                    continue  # any column of a series may follow its own past
                lag = 0
            edges[edge] = True
            lags.setdefault(edge, set()).add(lag)
    stated = {edge: tuple(sorted(found)) for edge, found in lags.items() if None not in found}
    node_names = (*(names[int(column)] for column in columns), *map(name_of, hidden))
    own = UserGraph(columns, edges, stated, node_names, source)
    own.refuse_cycle(series or own.has_delays)
    return own


def _from_file(path: Path, names: Sequence[str]) -> nx.Graph | list[tuple[str, str, int | None]]:
    """Tell the file's format from its content."""
    content = read_bytes(path)
    try:
        if b"<graphml" in content[:2000]:
            return _by_label(nx.parse_graphml(content), names)
        text = read_text(path)
        if _DAGITTY.match(text):
            return _by_label(parse_dagitty(text), names)
        if _GML.search(text):
            return _by_label(nx.parse_gml(text, label=None), names)
    except (nx.NetworkXException, SyntaxError, ValueError, KeyError) as error:
        raise InputError(f"cannot read the graph in {path}: {error}") from error
    return [(names[start], names[end], lag) for start, end, lag in read_listed_edges(path, names)]


def _by_label(graph: nx.Graph, names: Sequence[str]) -> nx.Graph:
    """Name each node by its label, as Gephi, yEd and igraph write it, unless its id names a column."""
    index, renamed = NameIndex(names), {}
    for node, attributes in graph.nodes(data=True):
        spellings = [attributes.get("label"), attributes.get("name"), node]
        if isinstance(node, str):
            # dagitty reserves some words, which the output folder spells with an underscore after them.
            spellings = [node, *spellings, node.removesuffix("_")]
        spelt = [str(spelling) for spelling in spellings if spelling is not None]
        renamed[node] = next((name for name in spelt if name in index), spelt[isinstance(node, str)])
    return nx.relabel_nodes(graph, renamed)


def _from_pairs(pairs: Any) -> nx.MultiDiGraph:
    if {"source", "target"} <= set(getattr(pairs, "columns", ())):
        pairs = zip(*(pairs[name] for name in ("source", "target", "lag") if name in pairs), strict=True)
    forms = "a DiGraph, a list of (source, target) or (source, target, lag), or the path of a file"
    if not isinstance(pairs, Iterable) or isinstance(pairs, Mapping) or hasattr(pairs, "columns"):
        raise InputError(f"the graph must be {forms}, not a {type(pairs).__name__}")
    graph = nx.MultiDiGraph()
    for pair in pairs:
        is_pair = isinstance(pair, list | tuple | np.ndarray) and len(pair) in (2, 3)
        if not is_pair or not all(isinstance(end, Hashable) and end is not None for end in pair[:2]):
            raise InputError(f"the graph must be {forms}, but it holds {reprlib.repr(pair)}")
        graph.add_edge(*pair[:2], lag=pair[2] if len(pair) == 3 else None)
    return graph
