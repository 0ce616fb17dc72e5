"""The report's drawing of the graph, as SVG paths and boxes for its template."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.outputs.drawing import style
from tactic.outputs.drawing.hidden_causes import HiddenCauses
from tactic.outputs.drawing.labels import LABEL_LETTERS, LINE_HEIGHT, Label, short_names
from tactic.outputs.drawing.layout import with_heads
from tactic.outputs.drawing.line_labels import label_places
from tactic.outputs.drawing.panel import HIDDEN_ARROW
from tactic.outputs.edge import Edge
from tactic.outputs.findings import Findings
from tactic.outputs.report.charts import path_data

_MARGIN = 8


class ArrowPaths(NamedTuple):
    """The path data of a line, and of its heads if it has any."""

    line: str
    head: str

    @classmethod
    def of(cls, points: Floats, width: float, head: str | None) -> Self:
        """Cut the line through (points, 2) short for its heads."""
        line, heads = with_heads(points, width, head)
        return cls(path_data(line), "".join(path_data(corners) + "Z" for corners in heads))


class DrawnEdge(NamedTuple):
    """An edge between two of the drawn columns, which are numbered by their place in the drawing."""

    edge: Edge
    places: tuple[int, int]
    paths: ArrowPaths
    delay_at: list[float] | None
    """Where its delay is written, if it has one."""


class Node(NamedTuple):
    """The box of a column or of a factor."""

    centre: list[float]
    size: list[float]
    lines: list[tuple[float, str]]
    """Each line of its label, with the distance of its baseline below the centre."""

    @classmethod
    def of(cls, label: Label, centre: Floats, size: Floats) -> Self:
        """Set the label in the middle of the box."""
        top = 3.5 - LINE_HEIGHT * (len(label.lines) - 1) / 2
        lines = [(top + LINE_HEIGHT * number, line) for number, line in enumerate(label.lines)]
        return cls(centre.round(1).tolist(), size.round(1).tolist(), lines)


@dataclass(frozen=True)
class GraphDrawing:
    """All that the graph can show at any threshold. The boxes stand where the saved graph needs them."""

    edges: list[DrawnEdge]
    columns: list[tuple[int, Node, bool]]
    """Each column, its box, and whether it probably has a hidden cause."""
    factors: list[Node]
    factor_arrows: list[tuple[int, ArrowPaths]]
    """The column that a factor drives, and the arrow into it."""
    arcs: list[tuple[int, int, str]]
    """Two columns with a hidden common cause, and the path data of the line between them."""
    view: list[float]
    """The SVG's viewBox."""

    @classmethod
    def of(cls, findings: Findings, edges: list[Edge], columns: Ints) -> Self:
        """Draw those of `edges` that join two of `columns`."""
        place, block = {column: at for at, column in enumerate(columns.tolist())}, np.ix_(columns, columns)
        names, hidden = short_names(findings.names, LABEL_LETTERS), HiddenCauses.among(findings, columns)
        labels = [Label.of(names[column]) for column in place]
        shown = {(place[e.source], place[e.target]): e for e in edges if {*e.pair} <= place.keys()}
        # An edge whose reverse appears at a lower threshold leaves room for it.
        graph, feedback = findings.graph[block], findings.can_feed_back[block]
        planned = graph.copy()
        for source, target in shown:
            planned[source, target] |= graph[target, source] and feedback[source, target]
        layout = hidden.lay_out(labels, planned, findings.support[block], feedback, findings.lags is not None)

        # Both halves of an undirected edge take one route, so that their dashes coincide.
        lines = [layout.route(*(sorted(pair) if edge.undirected else pair)) for pair, edge in shown.items()]
        delays = label_places(lines, [str(edge.lag or "") for edge in shown.values()])
        drawn = [
            DrawnEdge(
                edge,
                pair,
                ArrowPaths.of(lines[number], style.line_width(edge.support), edge.arrow.head),
                delays[number].round(1).tolist() if number in delays else None,
            )
            for number, (pair, edge) in enumerate(shown.items())
        ]
        nodes = list(map(Node.of, [*labels, *hidden.factors], layout.centres, layout.sizes))
        arcs = [layout.arc(*pair) for pair in hidden.arcs]
        points = np.vstack([np.zeros(2), layout.extent, *arcs, *lines])
        return cls(
            drawn,
            list(zip(place, nodes[: len(place)], hidden.tinted, strict=True)),
            nodes[len(place) :],
            [
                (int(columns[arrow[1]]), ArrowPaths.of(layout.route(*arrow), HIDDEN_ARROW.width, "filled"))
                for arrow in hidden.arrows
            ],
            [
                (int(columns[a]), int(columns[b]), path_data(arc))
                for (a, b), arc in zip(hidden.arcs, arcs, strict=True)
            ],
            np.concatenate([points.min(axis=0) - _MARGIN, np.ptp(points, axis=0) + 2 * _MARGIN])
            .round()
            .tolist(),
        )
