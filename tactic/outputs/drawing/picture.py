"""A graph as a Matplotlib figure, for notebooks and for vector formats."""

import io
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import FancyBboxPatch

from tactic.arrays import Bools, Floats
from tactic.outputs.drawing.labels import font_for
from tactic.outputs.drawing.scene import BOX_EDGE, BOX_FILL, BOX_RADIUS, compose_scene


class _GraphFigure(Figure):
    def _repr_png_(self) -> bytes:
        """Lets a notebook show the figure even though pyplot, with its global state, was never imported."""
        file = io.BytesIO()
        self.savefig(file, format="png")
        return file.getvalue()


def draw_graphs(
    names: Sequence[str],
    graph: Bools,
    scores: Floats,
    truth: Bools | None = None,
    signs: Mapping[tuple[int, int], str] | None = None,
) -> Figure:
    """The graph, beside the `truth` if there is one. The figure grows so that text stays legible."""
    truth = None if truth is None else np.asarray(truth, dtype=bool)
    scene = compose_scene(names, np.asarray(graph, dtype=bool), np.asarray(scores), truth, signs)
    width, height = scene.size
    figure = _GraphFigure(
        (width / 72, height / 72), dpi=min(110, 72 * 8000 / max(width, height)), facecolor="white"
    )
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    if scene.lines:
        lines, colours, widths = zip(*scene.lines, strict=True)
        axes.add_collection(LineCollection(lines, colors=colours, linewidths=widths, zorder=1))
    for corner, size in scene.boxes:
        style = f"round,pad=0,rounding_size={BOX_RADIUS}"
        axes.add_patch(
            FancyBboxPatch(tuple(corner), size[0], size[1], style, fc=BOX_FILL, ec=BOX_EDGE, lw=0.8, zorder=2)
        )
    if scene.heads:
        heads, colours = zip(*scene.heads, strict=True)
        axes.add_collection(PolyCollection(heads, facecolors=colours, linewidths=0, zorder=3))
    for text in scene.texts:
        axes.text(
            text.x,
            text.y,
            text.words,
            color=text.colour,
            fontproperties=FontProperties(fname=font_for(text.words), size=text.size),
            ha="center" if text.centred else "left",
            va="center_baseline",
            parse_math=False,
            usetex=False,
        )
    return figure
