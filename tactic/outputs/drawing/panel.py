"""Any graph on a canvas, with a style for each of its boxes and lines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.outputs import arrows
from tactic.outputs.drawing import style
from tactic.outputs.drawing.canvas import Box, Canvas, Stroke
from tactic.outputs.drawing.figure import Picture
from tactic.outputs.drawing.labels import LABEL_LETTERS, Label, font_for, short_names
from tactic.outputs.drawing.layout import Layout, lay_out

PLAIN_BOX = Box(style.BOX_FILL, style.BOX_EDGE)
PLAIN_ARROW = Stroke(style.FAINT, 1.3, "filled")
HIDDEN_ARC = Stroke(style.HIDDEN_EDGE, 1.3, dashes=(1.3, 2.2))
HIDDEN_ARROW = replace(HIDDEN_ARC, width=1.1, head="filled")
DASHES = arrows.DASHES


@dataclass(frozen=True)
class Panel:
    """The lines and boxes of one graph, whose columns are numbered by their place in the drawing."""

    strokes: dict[tuple[int, int], Stroke]
    boxes: Sequence[Box]
    arcs: Sequence[Sequence[int]] = ()
    hidden_arrows: Sequence[tuple[int, int]] = ()

    def draw(self, canvas: Canvas, layout: Layout, labels: list[Label], corner: Floats) -> None:
        """Draw the graph with the top left of its layout at `corner`. The layout may have further boxes."""
        for pair in self.arcs:
            canvas.line(layout.arc(*pair) + corner, HIDDEN_ARC)
        for edge in self.hidden_arrows:
            canvas.line(layout.route(*edge) + corner, HIDDEN_ARROW)
        for edge, stroke in sorted(self.strokes.items(), key=lambda item: item[1].width):
            canvas.line(layout.route(*edge) + corner, stroke)
        for box in zip(layout.centres + corner, layout.sizes, self.boxes, labels, strict=False):
            canvas.box(*box)


def drawable_labels(names: Sequence[str], columns: Ints) -> tuple[list[Label], list[str]]:
    """Label each of `columns`, by its number if no font has its name, and give any remark on that."""
    names = short_names(names, LABEL_LETTERS)
    drawable = [bool(font_for(names[column])) for column in columns]
    labels = [
        Label.of(names[column] if has_font else f"column {column + 1}")
        for column, has_font in zip(columns, drawable, strict=True)
    ]
    return labels, [] if all(drawable) else [
        "Columns are numbered where no installed font has their letters."
    ]


def draw_marked_graph(
    names: Sequence[str],
    edges: Mapping[tuple[int, int], Stroke],
    boxes: Mapping[int, Box],
    legend: Sequence[Mapping[str, Stroke | Box | None]] = (),
    columns: Sequence[int] | None = None,
) -> Picture:
    """Draw a graph whose edges and columns are marked as the caller likes.

    Args:
        names: The names of all the table's columns.
        edges: The line of each (source, target). One without a head does not decide what stands to the left.
            Two opposite ones with heads are drawn apart.
        boxes: The box of each column that is marked. The others get `PLAIN_BOX`.
        legend: Rows of words, each with its sample or with None.
        columns: The columns to draw, if not all. Edges that leave them are left out.
    """
    shown = np.arange(len(names)) if columns is None else np.unique(columns)
    place = {column: place for place, column in enumerate(shown.tolist())}
    strokes = {(place[a], place[b]): stroke for (a, b), stroke in edges.items() if {a, b} <= place.keys()}
    priority = np.zeros((len(shown), len(shown)))
    for pair, stroke in strokes.items():
        priority[pair] = 2 if stroke.head else 1
    labels, remarks = drawable_labels(names, shown)
    canvas, panel = Canvas(), Panel(strokes, [boxes.get(column, PLAIN_BOX) for column in place])
    feedback, labelled = (priority == 2) & (priority.T == 2), any(line.label for line in strokes.values())
    layout = lay_out(labels, priority > 0, priority, feedback, labelled)
    panel.draw(canvas, layout, labels, np.zeros(2))
    canvas.legend([*legend, dict.fromkeys(remarks)])
    return canvas.finished()
