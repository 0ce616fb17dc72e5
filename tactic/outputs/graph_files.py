"""The chosen graph for other programs: networkx, GraphML, GML, DOT and dagitty. Isolated nodes are kept."""

import io
from typing import TYPE_CHECKING

from tactic.outputs.drawing.style import HIDDEN_EDGE, SIGN_COLOURS, line_width
from tactic.outputs.edge import Edge
from tactic.outputs.findings import Findings
from tactic.outputs.sheets import edge_table

if TYPE_CHECKING:
    import networkx as nx

# networkx reads these two texts in a GML file as an empty list and an empty tuple, however they are spelled.
_GML_RESERVED = {"[]", "()"}
# dagitty refuses two keywords even in quotes, and takes the members of a JavaScript object for nodes.
_DAGITTY_RESERVED = {
    *("graph", "node", "constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "valueOf"),
    *("toLocaleString", "toString", "__proto__"),
    *(f"__{verb}{noun}__" for verb in ("define", "lookup") for noun in ("Getter", "Setter")),
}
_DOT_HEADS = {
    "filled": "",
    "double": ", arrowhead=normalnormal",
    "hollow": ", arrowhead=empty",
    None: ", dir=none",
}


def to_networkx(findings: Findings) -> "nx.DiGraph":
    """Build a graph with a node for every column, whose edges have the attributes of edges.csv."""
    import networkx as nx

    (header, rows), graph = edge_table(findings), nx.DiGraph()
    graph.add_nodes_from(findings.names)
    for row in rows:
        cells = {name: cell for name, cell in zip(header, row, strict=True) if cell is not None}
        graph.add_edge(cells.pop("source"), cells.pop("target"), **cells)
    return graph


def to_graphml(findings: Findings) -> str:
    """Write the graph as GraphML, with the columns' names as the nodes' ids."""
    import networkx as nx

    file = io.BytesIO()
    nx.write_graphml_xml(to_networkx(findings), file, named_key_ids=True)
    return file.getvalue().decode()


def to_gml(findings: Findings) -> str:
    """Write the graph as GML. A name that networkx could not read back gets a space after it."""
    import networkx as nx

    labels = _free_names(findings.names, _GML_RESERVED, " ")
    graph = nx.relabel_nodes(to_networkx(findings), dict(zip(findings.names, labels, strict=True)))
    return "".join(f"{line}\n" for line in nx.generate_gml(graph))


def to_dot(findings: Findings) -> str:
    """Write the graph for Graphviz, in the colours and lines of the picture."""
    ids = [_dot_string(name) for name in findings.names]
    lines = ["digraph {", "  rankdir=LR;", "  node [shape=box, style=rounded];"]
    for name, node in zip(findings.names, ids, strict=True):
        # Graphviz renames a node whose name begins with %.
        label = f" [label={_dot_label(name)}]" if "&" in name or name[0] == "%" else ""
        lines.append(f"  {node}{label};")
    for edge in findings.links:
        style = f'color="{SIGN_COLOURS[edge.effect.sign]}", penwidth={line_width(edge.support):.2f}'
        style += ("" if edge.clear else ", style=dashed") + _DOT_HEADS[edge.arrow.head]
        style += f", link_probability={edge.link_probability:.3f}, direction={edge.direction}"
        style += f", basis={edge.basis}"
        style += "" if edge.confounded is None else f", confounded={edge.confounded:.3f}"
        words = "assumed" if edge.basis == "assumed" else f"{edge.support:.2f}"
        if findings.lags is not None:
            style += f", lag={edge.lag}"
        if edge.lag:
            words += f" after {findings.time_units.words(edge.lag)}"
        lines.append(f"  {ids[edge.source]} -> {ids[edge.target]} [label={_dot_label(words)}, {style}];")
    for factor in findings.factors:
        node, colour = _dot_string(factor.name), f'color="{HIDDEN_EDGE}"'
        lines.append(f"  {node} [shape=ellipse, style=dashed, {colour}, latent=true];")
        lines += [f"  {node} -> {ids[column]} [style=dotted, {colour}];" for column in factor.columns]
    return "\n".join([*lines, "}\n"])


def to_dagitty(findings: Findings) -> str:
    """Write the graph for dagitty. A name that it reserves gets an underscore, and stays as the label."""
    ids, nodes, edges = [], [], findings.links
    for name, node in zip(findings.names, _free_names(findings.names, _DAGITTY_RESERVED, "_"), strict=True):
        ids.append(_dagitty_string(node))
        nodes.append(ids[-1] if node == name else f"{ids[-1]} [label={_dagitty_string(name)}]")
    # An unsure edge stays an arrow, so that dagitty can still find adjustment sets.
    arrows = [
        f"{ids[edge.source]} {'--' if edge.undirected else '->'} {ids[edge.target]}"
        + _dagitty_options(edge, findings)
        for edge in edges
    ]
    for factor in findings.factors:
        nodes.append(f"{_dagitty_string(factor.name)} [latent]")
        arrows += [f"{_dagitty_string(factor.name)} -> {ids[column]}" for column in factor.columns]
    # dagitty takes a graph of directed edges as a `dag` even if it has cycles.
    kind = "pdag" if any(edge.undirected for edge in edges) else "dag"
    return "\n".join([f"{kind} {{", *nodes, *arrows, "}\n"])


def _dagitty_options(edge: Edge, findings: Findings) -> str:
    options = [] if edge.clear or edge.undirected else ['direction="unsure"']
    if edge.basis != "data":
        options.append(f'basis="{edge.basis}"')
    if findings.lags is not None:
        options.append(f"lag={edge.lag}")
    if edge.lag and not findings.time_units.are_steps:
        options.append(f"delay={_dagitty_string(findings.time_units.words(edge.lag))}")
    return f" [{','.join(options)}]" if options else ""


def _free_names(names: tuple[str, ...], reserved: set[str], suffix: str) -> list[str]:
    """Lengthen each reserved name by `suffix` until it is neither reserved nor another column's."""
    free = []
    for name in names:
        node = name
        while node in reserved or (node != name and node in names):
            node += suffix
        free.append(node)
    return free


def _dot_string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _dot_label(text: str) -> str:
    """Quote the text of a label, in which Graphviz decodes entities."""
    return _dot_string(text.replace("&", "&amp;"))


def _dagitty_string(text: str) -> str:
    """Quote for dagitty. It cannot escape a backslash, so a continued line keeps a last one off the quote."""
    return '"' + text.replace('"', '\\"') + ("\\\n" if text.endswith("\\") else "") + '"'
