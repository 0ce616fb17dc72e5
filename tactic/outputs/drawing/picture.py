"""The graph as a Matplotlib figure."""

from collections.abc import Sequence

import numpy as np

from tactic.arrays import Bools, Ints
from tactic.outputs.arrows import ARROWS
from tactic.outputs.drawing import style
from tactic.outputs.drawing.canvas import Box, Canvas, Stroke
from tactic.outputs.drawing.figure import Picture
from tactic.outputs.drawing.labels import Label
from tactic.outputs.drawing.layout import Layout, lay_out
from tactic.outputs.drawing.panel import HIDDEN_ARC, PLAIN_BOX, Panel, drawable_labels
from tactic.outputs.drawing.selection import MOST_COLUMNS, hidden_causes, neighbourhood, overview
from tactic.outputs.edge import Edge
from tactic.outputs.findings import Findings
from tactic.tables.names import counted

_OUTCOMES = {"right": "#0072b2", "reversed": "#e69f00", "extra": "#c1272d", "missed": "#b3bcc6"}
_HIDDEN_BOX = Box(style.HIDDEN_FILL, style.HIDDEN_EDGE)


def draw_graph(findings: Findings, around: Sequence[int] = (), steps: int = 1) -> Picture:
    """Draw the graph, or its part within `steps` edges of the columns `around`, beside any truth."""
    wanted = neighbourhood(findings, around, steps) if around else overview(findings)
    columns = np.sort(wanted[:MOST_COLUMNS])
    place = {column: place for place, column in enumerate(columns.tolist())}
    edges = {(place[e.source], place[e.target]): e for e in findings.links if {*e.pair} <= place.keys()}
    labels, font_remarks = drawable_labels(findings.names, columns)
    hidden, arcs = hidden_causes(findings, columns)
    boxes = [_HIDDEN_BOX if has_one else PLAIN_BOX for has_one in hidden]
    for centre in place.keys() & set(around):
        boxes[place[centre]] = Box(boxes[place[centre]].fill, style.INK, 1.8)

    canvas, block = Canvas(), np.ix_(columns, columns)
    graph, support = findings.graph[block], findings.support[block]
    if findings.truth is None:
        strokes = {pair: _stroke(edge, style.SIGN_COLOURS[edge.effect.sign]) for pair, edge in edges.items()}
        Panel(strokes, boxes, arcs).draw(canvas, lay_out(labels, graph, support), labels, np.zeros(2))
        meanings = {style.SIGN_WORDS[sign]: colour for sign, colour in style.SIGN_COLOURS.items()}
        used = {stroke.colour for stroke in strokes.values()}
    else:
        truth = np.asarray(findings.truth[block], dtype=bool)
        outcomes = np.select([truth | (graph.T & truth.T), truth.T], ["right", "reversed"], "extra")
        found = Panel({pair: _stroke(e, _OUTCOMES[outcomes[pair]]) for pair, e in edges.items()}, boxes, arcs)
        panels = {"Found": found, "Truth": _truth_panel(truth, graph)}
        _draw_side_by_side(canvas, panels, lay_out(labels, graph | truth, support + 2 * truth), labels)
        meanings = _OUTCOMES
        used = {stroke.colour for panel in panels.values() for stroke in panel.strokes.values()}

    marks = {"likely hidden common cause": HIDDEN_ARC} if arcs else {}
    remarks = {
        "Thicker lines are more probable.": len(np.unique(support[graph])) > 1,
        "No edge was chosen.": not findings.graph.any(),
    }
    canvas.legend(
        [
            {words: Stroke(colour, 2.4) for words, colour in meanings.items() if colour in used},
            _direction_legend(list(edges.values())),
            marks | ({"probably shares a hidden cause": _HIDDEN_BOX} if any(hidden) else {}),
            dict.fromkeys(remark for remark, applies in remarks.items() if applies),
            dict.fromkeys(font_remarks),
            dict.fromkeys(_scope(findings, columns, wanted, bool(around))),
        ]
    )
    return canvas.finished()


def _stroke(edge: Edge, colour: str) -> Stroke:
    return Stroke(colour, style.line_width(edge.support), edge.arrow.head, edge.arrow.dashes)


def _direction_legend(edges: list[Edge]) -> dict[str, Stroke]:
    """Give a sample of each kind of arrow that occurs."""
    used = {edge.arrow for edge in edges}
    return {
        arrow.words: Stroke(style.INK, 1.6, arrow.head, arrow.dashes) for arrow in ARROWS if arrow in used
    }


def _scope(findings: Findings, columns: Ints, wanted: Ints, is_neighbourhood: bool) -> list[str]:
    """Say which columns are drawn, unless all are."""
    if len(columns) == findings.sample.d:
        return []
    if len(columns) < len(wanted):
        return [f"The nearest {len(columns)} of this neighbourhood's {len(wanted):,} columns."]
    share = f"{len(columns)} of {findings.sample.d:,} columns"
    if is_neighbourhood:
        return [f"A neighbourhood: {share}."]
    return [f"The best-connected {share}.", "report.html and Result.plot(around=...) show any other."]


def _truth_panel(truth: Bools, graph: Bools) -> Panel:
    outcomes = np.select([graph | (graph.T & truth.T), graph.T], ["right", "reversed"], "missed")
    width = style.line_width(0.8)
    strokes = {
        (i, j): Stroke(_OUTCOMES[outcomes[i, j]], width, None if truth[j, i] else "filled")
        for i, j in np.argwhere(truth & ~np.tril(truth.T)).tolist()
    }
    return Panel(strokes, [PLAIN_BOX] * len(truth))


def _draw_side_by_side(canvas: Canvas, panels: dict[str, Panel], layout: Layout, labels: list[Label]) -> None:
    """Draw the panels with their columns in the same places, so that the eye can go between them."""
    width, height = layout.extent
    step = np.array([max(width + 44, 130), 0] if width < max(760, height) else [0, height + 50])
    for number, (title, panel) in enumerate(panels.items()):
        x, y = corner = number * step
        canvas.text(x, y - 18, f"{title}: {counted(len(panel.strokes), 'edge')}", 12)
        panel.draw(canvas, layout, labels, corner)
