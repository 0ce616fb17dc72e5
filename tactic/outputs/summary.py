"""A result in a few lines of text."""

import numpy as np

from tactic.outputs.drawing.labels import shortened
from tactic.outputs.findings import Findings
from tactic.tables.names import counted

_MOST_EDGES = 15
_HEADLINE_METRICS = ("auroc", "auprc", "graph_precision", "graph_recall", "shd")


def describe_edges(findings: Findings) -> str:
    names = [shortened(name, 30) for name in findings.names]
    edges = findings.links
    title = f"{counted(len(edges), 'edge')} at the threshold {findings.threshold:.2f}"
    if not edges:
        return f"{title}; the highest probability is {np.max(findings.discovery.scores):.2f}."
    rows = [
        ["", "probability", "reverse", "sign", "strength", "" if findings.replicates is None else "stability"]
    ]
    for edge, directed in edges[:_MOST_EDGES]:
        rows.append(
            [
                f"{names[edge.source]} {'->' if directed else '--'} {names[edge.target]}",
                f"{edge.probability:.2f}",
                f"{edge.reverse_probability:.2f}",
                edge.effect.sign,
                f"{edge.effect.strength:.2f}",
                "" if edge.stability is None else f"{edge.stability:.2f}",
            ]
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    more = [f"  and {len(edges) - _MOST_EDGES} more"] if len(edges) > _MOST_EDGES else []
    return "\n".join([f"{title}:", *lines, *more])


def describe_metrics(findings: Findings) -> str:
    metrics = findings.metrics
    return ", ".join(f"{name} {metrics[name]:.3g}" for name in _HEADLINE_METRICS if name in metrics)
