"""A result in a few lines of text."""

import numpy as np

from tactic.outputs.drawing.labels import shortened
from tactic.outputs.findings import Edge, Findings
from tactic.tables.names import counted

_MOST_EDGES = 15
_HEADLINE_METRICS = ("auroc", "auprc", "graph_precision", "graph_recall", "shd")
_ARROW_MEANINGS = {"->": "clear direction", "?>": "unsure direction", "--": "no known direction"}


def describe_edges(findings: Findings) -> str:
    edges, shown = findings.links, findings.links[:_MOST_EDGES]
    title = f"{counted(len(edges), 'edge')} at the threshold {findings.threshold:.2f}"
    if not edges:
        title += f"; the highest probability is {np.max(findings.support):.2f}."
        return "\n".join([title, *_hidden_causes(findings)])
    cells = [_cells(findings, edge) for edge in shown]
    rows = [list(cells[0]), *(list(row.values()) for row in cells)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    if len(edges) > len(shown):
        lines.append(f"  and {len(edges) - len(shown):,} more")
    if not all(edge.clear for edge in edges):
        arrows = [_arrow(edge) for edge in edges]
        counts = (
            f"{arrow} {words} ({arrows.count(arrow):,})"
            for arrow, words in _ARROW_MEANINGS.items()
            if arrow in arrows
        )
        lines.append("  " + "   ".join(counts))
    return "\n".join([f"{title}:", *lines, *_hidden_causes(findings)])


def _arrow(edge: Edge) -> str:
    return "--" if edge.two_way else "->" if edge.clear else "?>"


def _cells(findings: Findings, edge: Edge) -> dict[str, str]:
    source, target = (shortened(findings.names[column], 30) for column in edge.pair)
    values = {
        "": f"{source} {_arrow(edge)} {target}",
        "link": edge.link_probability if findings.discovery.chosen_by == "link" else None,
        "probability": edge.probability,
        "reverse": edge.reverse_probability,
        "sign": edge.effect.sign,
        "strength": edge.effect.strength,
        "stability": edge.stability,
    }
    return {title: x if isinstance(x, str) else f"{x:.2f}" for title, x in values.items() if x is not None}


def _hidden_causes(findings: Findings) -> list[str]:
    pairs, most = findings.confounded_pairs, 3
    if not len(pairs):
        return []
    named = (" and ".join(shortened(findings.names[column], 30) for column in pair) for pair in pairs[:most])
    more = f"; and {counted(len(pairs) - most, 'more pair')}" if len(pairs) > most else ""
    return [f"A hidden common cause is likely for {'; '.join(named)}{more}."]


def describe_metrics(findings: Findings) -> str:
    metrics = findings.metrics
    return ", ".join(f"{name} {metrics[name]:.3g}" for name in _HEADLINE_METRICS if name in metrics)
