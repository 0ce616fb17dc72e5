"""A result in a few lines of text."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tactic.outputs.arrows import ARROWS, CLEAR
from tactic.outputs.drawing.labels import short_names
from tactic.outputs.edge import Edge
from tactic.outputs.findings import Findings
from tactic.outputs.meanings import METRIC_MEANINGS, SIGN_MEANINGS
from tactic.tables.names import counted, listed

_MOST_EDGES, _MOST_PAIRS, _MOST_FACTORS = 15, 3, 5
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
    for describe in (_feedback, _between, _factors, _hidden_causes, _unexplained):
        lines += describe(findings, names)
    return "\n".join(lines)


def _edge_lines(findings: Findings, names: Sequence[str]) -> list[str]:
    edges, shown = findings.links, findings.links[:_MOST_EDGES]
    cells = [_cells(edge, names, findings) for edge in shown]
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


def _cells(edge: Edge, names: Sequence[str], findings: Findings) -> dict[str, str]:
    # An assumed direction was never weighed against its reverse, so it has no probability to show.
    assumed, units, is_series = edge.basis == "assumed", findings.time_units, findings.lags is not None
    values = {
        "": f"{names[edge.source]} {edge.arrow.text} {names[edge.target]}",
        "lag": str(edge.lag) if is_series else None,
        "delay": units.words(edge.lag) if is_series and not units.are_steps else None,
        "link": edge.link_probability if findings.discovery.chosen_by == "link" else None,
        "arrow": "assumed" if assumed else edge.probability,
        "reverse": "" if assumed else edge.reverse_probability,
        "sign": edge.effect.sign,
        "strength": edge.effect.strength,
        "stability": edge.stability,
    }
    return {title: x if isinstance(x, str) else f"{x:.2f}" for title, x in values.items() if x is not None}


def _first_few(items: Sequence[str], noun: str) -> str:
    more = f"; and {counted(len(items) - _MOST_PAIRS, f'more {noun}')}" if len(items) > _MOST_PAIRS else ""
    return "; ".join(items[:_MOST_PAIRS]) + more


def _feedback(findings: Findings, names: Sequence[str]) -> list[str]:
    pairs = [
        f"{names[edge.source]} and {names[edge.target]} ({edge.feedback_probability:.2f})"
        for edge in findings.edges
        if edge.in_feedback and edge.source < edge.target
    ]
    return [f"Feedback, in which each causes the other: {_first_few(pairs, 'pair')}."] if pairs else []


def _between(findings: Findings, names: Sequence[str]) -> list[str]:
    edges = defaultdict(list)
    for edge in findings.links:
        if edge.effect.between:
            edges[edge.effect.between].append(f"{names[edge.source]} {edge.arrow.text} {names[edge.target]}")
    return [
        f"Measured between {units}, not within them: {_first_few(edges[units], 'edge')}." for units in edges
    ]


def _factors(findings: Findings, names: Sequence[str]) -> list[str]:
    lines = [
        f"Something unmeasured ({factor.name}) probably drives {counted(len(factor.columns), 'column')}: "
        f"{listed(names[column] for column in factor.columns)}."
        for factor in findings.factors[:_MOST_FACTORS]
    ]
    if len(findings.factors) > len(lines):
        lines.append(f"factors.csv has {counted(len(findings.factors) - len(lines), 'more factor')}.")
    return lines


def _hidden_causes(findings: Findings, names: Sequence[str]) -> list[str]:
    pairs = [f"{names[first]} and {names[second]}" for first, second in findings.confounded_pairs.tolist()]
    cause = "Another hidden common cause" if findings.factors else "A hidden common cause"
    return [f"{cause} is likely for {_first_few(pairs, 'pair')}."] if pairs else []


def _unexplained(findings: Findings, names: Sequence[str]) -> list[str]:
    if not findings.unexplained:
        return ["A quick check finds no dependence that this graph leaves unexplained."]
    lines = ["This graph leaves dependences unexplained (a missing or reversed edge, or a hidden cause):"]
    for found in findings.unexplained[:_MOST_PAIRS]:
        given = f", given {listed((names[column] for column in found.given), 4)}" if found.given else ""
        later = f" {findings.time_units.words(found.lag)} later" if found.lag else ""
        pair = f"{names[found.a]} and {names[found.b]}{later}"
        lines.append(f"  {pair}{given}: partial correlation {found.strength:.2f}")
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
