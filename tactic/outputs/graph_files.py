"""The chosen graph for other programs: networkx, GraphML, GML, DOT and dagitty. Isolated nodes are kept."""

from typing import TYPE_CHECKING

from tactic.outputs.drawing.style import SIGN_COLOURS, line_width
from tactic.outputs.findings import Edge, Findings

if TYPE_CHECKING:
    import networkx as nx

# dagitty refuses two keywords even in quotes, and takes the members of a JavaScript object for nodes.
_DAGITTY_RESERVED = {
    *("graph", "node", "constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "valueOf"),
    *("toLocaleString", "toString", "__proto__"),
    *(f"__{verb}{noun}__" for verb in ("define", "lookup") for noun in ("Getter", "Setter")),
}


def edge_attributes(edge: Edge) -> dict[str, float | str]:
    """What the edge list and every graph file say about an edge."""
    attributes: dict[str, float | str] = {
        "probability": edge.probability,
        "reverse_probability": edge.reverse_probability,
        "sign": edge.effect.sign,
        # Beyond this the digits are rounding noise, which differs between machines.
        "strength": float(f"{edge.effect.strength:.6g}"),
        "slope": float(f"{edge.effect.slope:.6g}"),
    }
    return attributes if edge.stability is None else attributes | {"stability": edge.stability}


def to_networkx(findings: Findings) -> "nx.DiGraph":
    import networkx as nx

    names, graph = findings.names, nx.DiGraph()
    graph.add_nodes_from(names)
    graph.add_edges_from(
        (names[edge.source], names[edge.target], edge_attributes(edge)) for edge in findings.edges
    )
    return graph


def to_graphml(findings: Findings) -> str:
    import networkx as nx

    return "\n".join(nx.generate_graphml(to_networkx(findings))) + "\n"


def to_gml(findings: Findings) -> str:
    import networkx as nx

    return "\n".join(nx.generate_gml(to_networkx(findings))) + "\n"


def to_dot(findings: Findings) -> str:
    ids = [_dot_string(name) for name in findings.names]
    lines = ["digraph {", "  rankdir=LR;", "  node [shape=box, style=rounded];"]
    for name, node in zip(findings.names, ids, strict=True):
        # Graphviz decodes entities in a label, and renames a node whose name begins with %.
        label = f" [label={_dot_string(name.replace('&', '&amp;'))}]" if "&" in name or name[0] == "%" else ""
        lines.append(f"  {node}{label};")
    for edge, directed in findings.links:
        style = f'color="{SIGN_COLOURS[edge.effect.sign]}", penwidth={line_width(edge.probability):.2f}'
        style += "" if directed else ", dir=none"
        lines.append(f'  {ids[edge.source]} -> {ids[edge.target]} [label="{edge.probability:.2f}", {style}];')
    return "\n".join([*lines, "}\n"])


def to_dagitty(findings: Findings) -> str:
    ids, nodes, edges = [], [], findings.links
    for name in findings.names:
        node = name
        while node in _DAGITTY_RESERVED or (node != name and node in findings.names):
            node += "_"
        ids.append(_dagitty_string(node))
        nodes.append(ids[-1] if node == name else f"{ids[-1]} [label={_dagitty_string(name)}]")
    arrows = [
        f"{ids[edge.source]} {'->' if directed else '--'} {ids[edge.target]}" for edge, directed in edges
    ]
    kind = "dag" if all(directed for _, directed in edges) else "pdag"
    return "\n".join([f"{kind} {{", *nodes, *arrows, "}\n"])


def _dot_string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _dagitty_string(text: str) -> str:
    """dagitty has no escape for a backslash, so a continued line keeps a last one off the closing quote."""
    return '"' + text.replace('"', '\\"') + ("\\\n" if text.endswith("\\") else "") + '"'
