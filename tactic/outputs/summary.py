"""A result in a few lines of text."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tactic.outputs.arrows import ARROWS, CLEAR
from tactic.outputs.drawing.labels import short_names
from tactic.outputs.findings import Edge, Findings
from tactic.outputs.meanings import METRIC_MEANINGS, SIGN_MEANINGS
from tactic.tables.names import counted, listed

_MOST_EDGES, _MOST_PAIRS = 15, 3
_NAME_LETTERS = 30
_HEADLINE_METRICS = ("auroc", "auprc", "graph_precision", "graph_recall", "shd")


def describe_edges(findings: Findings) -> str:
    """List the most probable edges, and say where the graph may not be the whole story."""
    edges, names = findings.links, short_names(findings.names, _NAME_LETTERS)
    title = f"{counted(len(edges), 'edge')} at the threshold {findings.threshold:.2f}"
    if edges:
        lines = [f"{title}:", *(f"  {line}" for line in _edge_lines(findings, names))]
    else:
        lines = [f"{title}; the highest probability is {np.max(findings.support):.2f}."]
    return "\n".join([*lines, *_hidden_causes(findings, names), *_unexplained(findings, names)])


def _edge_lines(findings: Findings, names: Sequence[str]) -> list[str]:
    edges, shown = findings.links, findings.links[:_MOST_EDGES]
    cells = [_cells(edge, names, findings.discovery.chosen_by == "link") for edge in shown]
    rows = [list(cells[0]), *(list(row.values()) for row in cells)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    if len(edges) > len(shown):
        lines.append(f"and {len(edges) - len(shown):,} more")
    counts = Counter(edge.arrow for edge in edges)
    if counts.keys() != {CLEAR}:
        key = (f"{arrow.text} {arrow.words} ({counts[arrow]:,})" for arrow in ARROWS if arrow in counts)
        lines.append("   ".join(key))
    if any(edge.effect.sign == "mixed" for edge in shown):
        lines.append(f"mixed: {SIGN_MEANINGS['mixed']}")
    return lines


def _cells(edge: Edge, names: Sequence[str], by_link: bool) -> dict[str, str]:
    # An assumed direction was never weighed against its reverse, so it has no probability to show.
    assumed = edge.basis == "assumed"
    values = {
        "": f"{names[edge.source]} {edge.arrow.text} {names[edge.target]}",
        "link": edge.link_probability if by_link else None,
        "arrow": "assumed" if assumed else edge.probability,
        "reverse": "" if assumed else edge.reverse_probability,
        "sign": edge.effect.sign,
        "strength": edge.effect.strength,
        "stability": edge.stability,
    }
    return {title: x if isinstance(x, str) else f"{x:.2f}" for title, x in values.items() if x is not None}


def _hidden_causes(findings: Findings, names: Sequence[str]) -> list[str]:
    pairs, most = findings.confounded_pairs, _MOST_PAIRS
    if not len(pairs):
        return []
    named = (f"{names[first]} and {names[second]}" for first, second in pairs[:most])
    more = f"; and {counted(len(pairs) - most, 'more pair')}" if len(pairs) > most else ""
    return [f"A hidden common cause is likely for {'; '.join(named)}{more}."]


def _unexplained(findings: Findings, names: Sequence[str]) -> list[str]:
    if not findings.unexplained:
        return ["A quick check finds no dependence that this graph leaves unexplained."]
    lines = ["This graph leaves dependences unexplained (a missing or reversed edge, or a hidden cause):"]
    for found in findings.unexplained[:_MOST_PAIRS]:
        given = f", given {listed((names[column] for column in found.given), 4)}" if found.given else ""
        lines.append(
            f"  {names[found.a]} and {names[found.b]}{given}: partial correlation {found.strength:.2f}"
        )
    return lines


def describe_metrics(findings: Findings) -> str:
    """Give the main scores against the true graph on one line, and then what each means."""
    shown = [name for name in _HEADLINE_METRICS if name in findings.metrics]
    scores = ", ".join(f"{name} {findings.metrics[name]:.3g}" for name in shown)
    return "\n".join([scores, *(f"  {name}: {METRIC_MEANINGS[name]}" for name in shown)])


def describe_files(folder: Path) -> str:
    """Say where a result was written, and which of its files holds the user's data."""
    return (
        f"Wrote {folder}; open {folder / 'report.html'} in a browser.\n"
        "result.npz holds rows of your table, so share it only as you would the table."
    )
