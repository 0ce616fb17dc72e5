"""The graph as a Matplotlib figure."""

from collections.abc import Sequence

import numpy as np

from tactic.arrays import Bools, Ints
from tactic.outputs.arrows import ARROWS
from tactic.outputs.drawing import style
from tactic.outputs.drawing.canvas import Box, Canvas, Stroke
from tactic.outputs.drawing.figure import Picture
from tactic.outputs.drawing.hidden_causes import HiddenCauses
from tactic.outputs.drawing.labels import Label
from tactic.outputs.drawing.layout import Layout
from tactic.outputs.drawing.panel import HIDDEN_ARC, PLAIN_BOX, Panel, drawable_labels
from tactic.outputs.drawing.selection import MOST_COLUMNS, neighbourhood, overview
from tactic.outputs.edge import Edge
from tactic.outputs.findings import Findings
from tactic.outputs.time_units import TimeUnits
from tactic.tables.names import counted

_OUTCOMES = {"right": "#0072b2", "reversed": "#e69f00", "extra": "#c1272d", "missed": "#b3bcc6"}
_HIDDEN_BOX = Box(style.HIDDEN_FILL, style.HIDDEN_EDGE)
_FACTOR_BOX = Box("white", style.HIDDEN_EDGE, 1.1, dashed=True)


def draw_graph(findings: Findings, around: Sequence[int] = (), steps: int = 1) -> Picture:
    """Draw the graph, or its part within `steps` edges of the columns `around`, beside any truth."""
    wanted = neighbourhood(findings, around, steps) if around else overview(findings)
    columns = np.sort(wanted[:MOST_COLUMNS])
    place = {column: place for place, column in enumerate(columns.tolist())}
    edges = {(place[e.source], place[e.target]): e for e in findings.links if {*e.pair} <= place.keys()}
    labels, font_remarks = drawable_labels(findings.names, columns)
    hidden = HiddenCauses.among(findings, columns)
    boxes = [_HIDDEN_BOX if tinted else PLAIN_BOX for tinted in hidden.tinted]
    boxes += [_FACTOR_BOX] * len(hidden.factors)
    for centre in place.keys() & set(around):
        boxes[place[centre]] = Box(boxes[place[centre]].fill, style.INK, 1.8)

    def found_panel(colours: dict[tuple[int, int], str]) -> Panel:
        strokes = {pair: _stroke(edge, colours[pair], findings.time_units) for pair, edge in edges.items()}
        return Panel(strokes, boxes, hidden.arcs, hidden.arrows)

    canvas, block = Canvas(), np.ix_(columns, columns)
    graph, support, feedback = findings.graph[block], findings.support[block], findings.can_feed_back[block]
    delayed = any(edge.lag for edge in edges.values())
    if findings.truth is None:
        panel = found_panel({pair: style.SIGN_COLOURS[edge.effect.sign] for pair, edge in edges.items()})
        layout = hidden.lay_out(labels, graph, support, feedback, delayed)
        panel.draw(canvas, layout, [*labels, *hidden.factors], np.zeros(2))
        meanings = {style.SIGN_WORDS[sign]: colour for sign, colour in style.SIGN_COLOURS.items()}
        used = {stroke.colour for stroke in panel.strokes.values()}
    else:
        truth, is_series = np.asarray(findings.truth[block], dtype=bool), findings.lags is not None
        # In a series, two opposite true edges are feedback. Elsewhere they are one without a direction.
        true_feedback = truth & truth.T & is_series
        feedback = (feedback & graph & graph.T) | true_feedback
        outcomes = _outcomes(graph, truth, feedback, otherwise="extra")
        panels = {
            "Found": found_panel({pair: _OUTCOMES[outcomes[pair]] for pair in edges}),
            "Truth": _truth_panel(
                truth, true_feedback, _outcomes(truth, graph, feedback, otherwise="missed")
            ),
        }
        layout = hidden.lay_out(labels, graph | truth, support + 2 * truth, feedback, delayed)
        _draw_side_by_side(canvas, panels, layout, [*labels, *hidden.factors])
        meanings = _OUTCOMES
        used = {stroke.colour for panel in panels.values() for stroke in panel.strokes.values()}

    marks: dict[str, tuple[Stroke | Box, bool]] = {
        "likely hidden common cause": (HIDDEN_ARC, bool(hidden.arcs)),
        "unmeasured": (_FACTOR_BOX, bool(hidden.factors)),
        "probably shares a hidden cause": (_HIDDEN_BOX, any(hidden.tinted)),
    }
    remarks = {
        "Thicker lines are more probable.": len(np.unique(support[graph])) > 1,
        "No edge was chosen.": not findings.graph.any(),
    }
    canvas.legend(
        [
            {words: Stroke(colour, 2.4) for words, colour in meanings.items() if colour in used},
            _direction_legend(list(edges.values())),
            {words: sample for words, (sample, applies) in marks.items() if applies},
            {f"A number on an arrow is its delay in {findings.time_units.plural}.": None} if delayed else {},
            dict.fromkeys(remark for remark, applies in remarks.items() if applies),
            dict.fromkeys(font_remarks),
            dict.fromkeys(_scope(findings, columns, wanted, bool(around))),
        ]
    )
    return canvas.finished()


def _stroke(edge: Edge, colour: str, units: TimeUnits) -> Stroke:
    delay = units.number(edge.lag) if edge.lag else ""
    return Stroke(colour, style.line_width(edge.support), edge.arrow.head, edge.arrow.dashes, delay)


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


def _outcomes(one: Bools, other: Bools, feedback: Bools, otherwise: str) -> np.ndarray:
    """Name how each edge of the graph `one` fares in `other`. The two edges of a `feedback` count apart."""
    reverse = other.T & ~feedback
    return np.select([other | (reverse & one.T), reverse], ["right", "reversed"], otherwise)


def _truth_panel(truth: Bools, feedback: Bools, outcomes: np.ndarray) -> Panel:
    width, undirected = style.line_width(0.8), truth & truth.T & ~feedback
    strokes = {
        (i, j): Stroke(_OUTCOMES[outcomes[i, j]], width, None if undirected[i, j] else "filled")
        for i, j in np.argwhere(truth & ~np.tril(undirected)).tolist()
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
