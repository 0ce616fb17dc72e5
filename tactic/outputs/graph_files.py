"""The chosen graph for other programs: networkx, GraphML, GML, DOT and dagitty. Isolated nodes are kept."""

import io

import networkx as nx

from tactic.outputs.drawing.style import SIGN_COLOURS, line_width
from tactic.outputs.findings import Edge, Findings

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
ATTRIBUTES: dict[str, type] = {
    "probability": float,
    "reverse_probability": float,
    "sign": str,
    "strength": float,
    "slope": float,
    "stability": float,
    "link_probability": float,
    "direction": str,
    "confounded": float,
    "levels": str,
    "link_stability": float,
    "basis": str,
}


def edge_attributes(edge: Edge) -> dict[str, float | str]:
    """Give what the edge list and the graph files say about an edge, less what does not apply to it."""
    effect = edge.effect
    # Beyond six digits lies rounding noise, which differs between machines.
    strength, slope = (None if x is None else float(f"{x:.6g}") for x in (effect.strength, effect.slope))
    values = vars(edge) | {
        "sign": effect.sign,
        "strength": strength,
        "slope": slope,
        "direction": edge.direction,
    }
    return {name: value for name in ATTRIBUTES if (value := values[name]) is not None}


def to_networkx(findings: Findings) -> nx.DiGraph:
    """Build a graph with a node for every column, whose edges have the attributes of edges.csv."""
    names, graph = findings.names, nx.DiGraph()
    graph.add_nodes_from(names)
    graph.add_edges_from(
        (names[edge.source], names[edge.target], edge_attributes(edge)) for edge in findings.edges
    )
    return graph


def to_graphml(findings: Findings) -> str:
    """Write the graph as GraphML, with the columns' names as the nodes' ids."""
    file = io.BytesIO()
    nx.write_graphml_xml(to_networkx(findings), file, named_key_ids=True)
    return file.getvalue().decode()


def to_gml(findings: Findings) -> str:
    """Write the graph as GML. A name that networkx could not read back gets a space after it."""
    labels = _free_names(findings.names, _GML_RESERVED, " ")
    graph = nx.relabel_nodes(to_networkx(findings), dict(zip(findings.names, labels, strict=True)))
    return "".join(f"{line}\n" for line in nx.generate_gml(graph))


def to_dot(findings: Findings) -> str:
    """Write the graph for Graphviz, in the colours and lines of the picture."""
    ids = [_dot_string(name) for name in findings.names]
    lines = ["digraph {", "  rankdir=LR;", "  node [shape=box, style=rounded];"]
    for name, node in zip(findings.names, ids, strict=True):
        # Graphviz decodes entities in a label, and renames a node whose name begins with %.
        label = f" [label={_dot_string(name.replace('&', '&amp;'))}]" if "&" in name or name[0] == "%" else ""
        lines.append(f"  {node}{label};")
    for edge in findings.links:
        style = f'color="{SIGN_COLOURS[edge.effect.sign]}", penwidth={line_width(edge.support):.2f}'
        style += ("" if edge.clear else ", style=dashed") + _DOT_HEADS[edge.arrow.head]
        style += f", link_probability={edge.link_probability:.3f}, direction={edge.direction}"
        style += f", basis={edge.basis}"
        style += "" if edge.confounded is None else f", confounded={edge.confounded:.3f}"
        words = "assumed" if edge.basis == "assumed" else f"{edge.support:.2f}"
        lines.append(f'  {ids[edge.source]} -> {ids[edge.target]} [label="{words}", {style}];')
    return "\n".join([*lines, "}\n"])


def to_dagitty(findings: Findings) -> str:
    """Write the graph for dagitty. A name that it reserves gets an underscore, and stays as the label."""
    ids, nodes, edges = [], [], findings.links
    for name, node in zip(findings.names, _free_names(findings.names, _DAGITTY_RESERVED, "_"), strict=True):
        ids.append(_dagitty_string(node))
        nodes.append(ids[-1] if node == name else f"{ids[-1]} [label={_dagitty_string(name)}]")
    # An unsure edge stays an arrow, so that dagitty can still find adjustment sets.
    arrows = [
        f"{ids[edge.source]} {'--' if edge.two_way else '->'} {ids[edge.target]}" + _dagitty_options(edge)
        for edge in edges
    ]
    kind = "pdag" if any(edge.two_way for edge in edges) else "dag"
    return "\n".join([f"{kind} {{", *nodes, *arrows, "}\n"])


def _dagitty_options(edge: Edge) -> str:
    options = [] if edge.clear or edge.two_way else ['direction="unsure"']
    if edge.basis != "data":
        options.append(f'basis="{edge.basis}"')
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


def _dagitty_string(text: str) -> str:
    """Quote for dagitty. It cannot escape a backslash, so a continued line keeps a last one off the quote."""
    return '"' + text.replace('"', '\\"') + ("\\\n" if text.endswith("\\") else "") + '"'
