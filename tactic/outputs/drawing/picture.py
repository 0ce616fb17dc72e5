"""The graph as a Matplotlib figure. One unit of its axes is one point, and y runs down."""

import io
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PatchCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import FancyBboxPatch

from tactic.arrays import Floats
from tactic.outputs.drawing.labels import FONT_SIZE, LINE_HEIGHT, Label, font_for, text_width
from tactic.outputs.drawing.layout import Layout, arrow, lay_out
from tactic.outputs.drawing.style import FAINT, INK, SIGN_COLOURS, line_width
from tactic.outputs.findings import Findings
from tactic.tables.names import counted

_SIGN_WORDS = {
    "positive": "raises",
    "negative": "lowers",
    "mixed": "raises and lowers",
    "none": "no effect seen",
}
_OUTCOMES = {"right": "#0072b2", "reversed": "#e69f00", "extra": "#c1272d", "missed": "#b3bcc6"}
_MARGIN = 18.0
_MOST_PIXELS = 16e6


class GraphFigure(Figure):
    def png(self) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format="png", dpi="figure", pil_kwargs={"compress_level": 3})
        return file.getvalue()

    _repr_png_ = png  # lets a notebook show the figure although pyplot was never imported


def draw_graph(findings: Findings) -> GraphFigure:
    """Draw the graph, beside the truth if there is one. The figure grows so that text stays legible."""
    figure = GraphFigure(facecolor="white")
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    graph, scores = findings.graph, findings.discovery.scores
    names = [name if font_for(name) else f"column {place + 1}" for place, name in enumerate(findings.names)]
    labels = [Label.of(name) for name in names]
    if findings.truth is None:
        signs = {(edge.source, edge.target): edge.effect.sign for edge in findings.edges}
        colours = {edge: SIGN_COLOURS[sign] for edge, sign in signs.items()}
        _add_panel(axes, lay_out(labels, graph, scores), labels, np.zeros(2), colours, scores)
        legend = {words: SIGN_COLOURS[sign] for sign, words in _SIGN_WORDS.items() if sign in signs.values()}
    else:
        legend = _add_comparison(axes, labels, findings)
    remarks = {
        "Thicker arrows are more probable.": len(np.unique(scores[graph])) > 1,
        "No edge was chosen.": not graph.any(),
        "A line without a head has no known direction.": (graph & graph.T).any(),
        "Columns are numbered where no installed font has their letters.": tuple(names) != findings.names,
    }
    _add_legend(axes, legend, [remark for remark, applies in remarks.items() if applies])
    bounds = axes.dataLim.padded(_MARGIN)
    axes.set(xlim=bounds.intervalx, ylim=bounds.intervaly[::-1])
    figure.set_size_inches(bounds.size / 72)
    figure.set_dpi(72 * min(2.0, np.sqrt(_MOST_PIXELS / bounds.size.prod()), 30_000 / bounds.size.max()))
    return figure


def _add_comparison(axes: Axes, labels: list[Label], findings: Findings) -> dict[str, str]:
    """Draw both graphs with their nodes in the same places, and return the legend."""
    graph, scores, truth = findings.graph, findings.discovery.scores, np.asarray(findings.truth, dtype=bool)
    layout = lay_out(labels, graph | truth, scores + 2 * truth)
    found = np.select([truth | (graph.T & truth.T), truth.T], ["right", "reversed"], "extra")
    actual = np.select([graph, graph.T], ["right", "reversed"], "missed")
    width, height = layout.extent
    step = np.array([max(width + 44, 130), 0] if width < max(760, height) else [0, height + 50])
    panels = (("Found", graph, found, scores), ("Truth", truth, actual, np.full(truth.shape, 0.8)))
    for corner, (title, edges, outcomes, weights) in zip((0 * step, step), panels, strict=True):
        count = counted(np.triu(edges | edges.T).sum(), "edge")
        _add_text(axes, corner[0], corner[1] - 18, f"{title}: {count}", 12, INK)
        colours = {(i, j): _OUTCOMES[outcomes[i, j]] for i, j in np.argwhere(edges).tolist()}
        _add_panel(axes, layout, labels, corner, colours, weights)
    shown = {*found[graph], *actual[truth]}
    return {outcome: colour for outcome, colour in _OUTCOMES.items() if outcome in shown}


def _add_panel(
    axes: Axes,
    layout: Layout,
    labels: list[Label],
    corner: Floats,
    colours: dict[tuple[int, int], str],
    weights: Floats,
) -> None:
    edges = [
        edge for edge in sorted(colours, key=weights.item) if edge[::-1] not in colours or edge[0] < edge[1]
    ]
    _add_arrows(
        axes,
        [
            (layout.route(*e) + corner, colours[e], line_width(weights[e]), e[::-1] not in colours)
            for e in edges
        ],
    )
    boxes = []
    for label, (x, y), (width, height) in zip(labels, layout.centres + corner, layout.sizes, strict=True):
        boxes.append(
            FancyBboxPatch((x - width / 2, y - height / 2), width, height, "round,pad=0,rounding_size=5")
        )
        for line, words in enumerate(label.lines):
            top = y + LINE_HEIGHT * (line - (len(label.lines) - 1) / 2)
            _add_text(axes, x - text_width(words) / 2, top, words, FONT_SIZE, INK)
    axes.add_collection(
        PatchCollection(boxes, facecolor="#f1f4f8", edgecolor="#8794a3", linewidth=0.8, zorder=2)
    )


def _add_arrows(axes: Axes, arrows: list[tuple[Floats, str, float, bool]]) -> None:
    """Draw each (points, colour, width, whether it has a head)."""
    if arrows:
        shapes = [arrow(line, width) if headed else (line, line[:1]) for line, _, width, headed in arrows]
        (lines, heads), (_, colours, widths, _) = zip(*shapes, strict=True), zip(*arrows, strict=True)
        axes.add_collection(LineCollection(lines, colors=colours, linewidths=widths, zorder=1))
        axes.add_collection(PolyCollection(heads, facecolors=colours, linewidths=0, zorder=3))


def _add_text(axes: Axes, x: float, y: float, words: str, size: float, colour: str) -> None:
    font = FontProperties(fname=font_for(words), size=size)
    axes.text(x, y, words, font=font, color=colour, va="center_baseline", parse_math=False, usetex=False)
    axes.update_datalim([(x, y - 4), (x + text_width(words, size), y + 4)])


def _add_legend(axes: Axes, legend: Mapping[str, str], remarks: list[str]) -> None:
    x, y, width = 0.0, axes.dataLim.y1 + 24, axes.dataLim.x1
    for words, colour in legend.items():
        _add_arrows(axes, [(np.array([[x, y], [x + 20, y]]), colour, 1.6, True)])
        _add_text(axes, x + 25, y, words, 9, FAINT)
        x += 39 + text_width(words, 9)
    for remark in remarks:
        if x and x + text_width(remark, 9) > width:
            x, y = 0.0, y + 15
        _add_text(axes, x, y, remark, 9, FAINT)
        x += 10 + text_width(remark, 9)
