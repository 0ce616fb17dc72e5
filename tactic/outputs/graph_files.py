"""The chosen graph for other programs: networkx, GraphML, GML, DOT and dagitty. Isolated nodes are kept.

GraphML and GML are written here because importing networkx would add a tenth to a small table's whole run.
"""

import html
import re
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


def to_networkx(findings: Findings) -> "nx.DiGraph":
    import networkx as nx

    names, graph = findings.names, nx.DiGraph()
    graph.add_nodes_from(names)
    graph.add_edges_from(
        (names[edge.source], names[edge.target], edge_attributes(edge)) for edge in findings.edges
    )
    return graph


def to_graphml(findings: Findings) -> str:
    ids = [html.escape(name) for name in findings.names]
    lines = ['<graphml xmlns="http://graphml.graphdrawing.org/xmlns">']
    for name, kind in ATTRIBUTES.items():
        type_name = "string" if kind is str else "double"
        lines.append(f'  <key id="{name}" for="edge" attr.name="{name}" attr.type="{type_name}"/>')
    lines += ['  <graph edgedefault="directed">', *(f'    <node id="{node}"/>' for node in ids)]
    for edge in findings.edges:
        data = (
            f'<data key="{key}">{html.escape(str(value))}</data>'
            for key, value in edge_attributes(edge).items()
        )
        lines.append(
            f'    <edge source="{ids[edge.source]}" target="{ids[edge.target]}">{"".join(data)}</edge>'
        )
    return "\n".join([*lines, "  </graph>", "</graphml>\n"])


def to_gml(findings: Findings) -> str:
    items: list[tuple[str, dict]] = [
        ("node", {"id": i, "label": name}) for i, name in enumerate(findings.names)
    ]
    items += [
        ("edge", {"source": e.source, "target": e.target, **edge_attributes(e)}) for e in findings.edges
    ]
    lines = ["graph [", "  directed 1"]
    for kind, fields in items:
        lines += [f"  {kind} [", *(f"    {key} {_gml_value(value)}" for key, value in fields.items()), "  ]"]
    return "\n".join([*lines, "]\n"])


def to_dot(findings: Findings) -> str:
    ids = [_dot_string(name) for name in findings.names]
    lines = ["digraph {", "  rankdir=LR;", "  node [shape=box, style=rounded];"]
    for name, node in zip(findings.names, ids, strict=True):
        # Graphviz decodes entities in a label, and renames a node whose name begins with %.
        label = f" [label={_dot_string(name.replace('&', '&amp;'))}]" if "&" in name or name[0] == "%" else ""
        lines.append(f"  {node}{label};")
    for edge in findings.links:
        style = f'color="{SIGN_COLOURS[edge.effect.sign]}", penwidth={line_width(edge.support):.2f}'
        style += (
            "" if edge.clear else ", style=dashed, " + ("dir=none" if edge.two_way else "arrowhead=empty")
        )
        style += f", link_probability={edge.link_probability:.3f}, direction={edge.direction}"
        style += "" if edge.confounded is None else f", confounded={edge.confounded:.3f}"
        lines.append(f'  {ids[edge.source]} -> {ids[edge.target]} [label="{edge.support:.2f}", {style}];')
    return "\n".join([*lines, "}\n"])


def to_dagitty(findings: Findings) -> str:
    ids, nodes, edges = [], [], findings.links
    for name in findings.names:
        node = name
        while node in _DAGITTY_RESERVED or (node != name and node in findings.names):
            node += "_"
        ids.append(_dagitty_string(node))
        nodes.append(ids[-1] if node == name else f"{ids[-1]} [label={_dagitty_string(name)}]")
    # An unsure edge stays an arrow, so that dagitty can still find adjustment sets.
    arrows = [
        f"{ids[edge.source]} {'--' if edge.two_way else '->'} {ids[edge.target]}"
        + ("" if edge.clear or edge.two_way else ' [direction="unsure"]')
        for edge in edges
    ]
    kind = "pdag" if any(edge.two_way for edge in edges) else "dag"
    return "\n".join([f"{kind} {{", *nodes, *arrows, "}\n"])


def _gml_value(value: float | str) -> str:
    """Spell a value for GML, whose text is ASCII and whose real numbers all have a point."""
    if isinstance(value, str):
        return '"' + re.sub('[^ -~]|[&"]', lambda letter: f"&#{ord(letter[0])};", value) + '"'
    text = repr(value)
    return text if "." in text else text.replace("e", ".0e")


def _dot_string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _dagitty_string(text: str) -> str:
    """Quote for dagitty. It cannot escape a backslash, so a continued line keeps a last one off the quote."""
    return '"' + text.replace('"', '\\"') + ("\\\n" if text.endswith("\\") else "") + '"'
