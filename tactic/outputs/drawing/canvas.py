"""Boxes, arrows, text and a legend on a Matplotlib figure. Lengths are points, and y runs down."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.patches import BoxStyle
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from tactic.arrays import Floats
from tactic.outputs.drawing.figure import Picture
from tactic.outputs.drawing.labels import FONT_SIZE, LINE_HEIGHT, Label, font_of, text_width
from tactic.outputs.drawing.layout import with_heads
from tactic.outputs.drawing.line_labels import LABEL_SIZE, label_places
from tactic.outputs.drawing.style import FAINT, INK

_MARGIN = 18.0
_MOST_PIXELS = 8e6
_LEGEND_SIZE, _LEGEND_WIDTH = 9.0, 330.0
_PLAIN_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}
if hasattr(Text, "set_fontfeatures"):
    # From 3.11 Matplotlib joins letters such as "ff", for which a PDF must embed the font a second time.
    _PLAIN_TEXT["fontfeatures"] = ("-liga",)


@dataclass(frozen=True)
class Stroke:
    """How a line is drawn, and which arrowhead it ends in."""

    colour: str
    width: float = 1.6
    head: Literal["filled", "double", "hollow"] | None = None
    dashes: tuple[float, ...] | None = None
    """The lengths of its dashes and gaps, in turn."""
    label: str = ""
    """A few characters to write on the line, such as its delay."""

    @property
    def pattern(self) -> Any:
        """The dashes as Matplotlib takes them, in line widths."""
        return (0, tuple(length / self.width for length in self.dashes)) if self.dashes else "solid"


@dataclass(frozen=True)
class Box:
    """The colours of a column's box, and the width of its outline."""

    fill: str
    edge: str
    width: float = 0.8
    dashed: bool = False


class Canvas:
    """Collects shapes and text, and makes of them a figure that is just large enough."""

    def __init__(self) -> None:
        self._figure = Picture(facecolor="white")
        self._axes = self._figure.add_axes((0, 0, 1, 1))
        self._axes.set_axis_off()
        self._lines: list[tuple[Floats, Stroke]] = []
        self._boxes: list[tuple[Path, Box]] = []
        self._points: list[Floats] = []

    def line(self, points: Floats, stroke: Stroke) -> None:
        """Draw a line through (points, 2). Any arrowhead is at the last."""
        self._lines.append((points, stroke))
        self._points.append(points)

    def box(self, centre: Floats, size: Floats, style: Box, label: Label | None = None) -> None:
        """Draw a box with rounded corners, and any label in its middle."""
        (x, y), (width, height) = centre - size / 2, size
        shape = BoxStyle.Round(pad=0, rounding_size=min(5, width / 2, height / 2))
        self._boxes.append((shape(x, y, width, height, mutation_size=1), style))
        self._extend((x, y), (x + width, y + height))
        lines = label.lines if label else ()
        for line, words in enumerate(lines):
            middle = centre[1] + LINE_HEIGHT * (line - (len(lines) - 1) / 2)
            self.text(centre[0], middle, words, centred=True)

    def text(
        self,
        x: float,
        y: float,
        words: str,
        size: float = FONT_SIZE,
        colour: str = INK,
        centred: bool = False,
    ) -> None:
        """Write `words` from `x` on, or centred on it, with `y` as the middle of the line."""
        font, width = font_of(words, size), text_width(words, size)
        align, left = ("center", x - width / 2) if centred else ("left", x)
        self._axes.text(x, y + 0.35 * size, words, font=font, color=colour, ha=align, **_PLAIN_TEXT)
        self._extend((left, y - 4), (left + width, y + 4))

    def _extend(self, *corners: tuple[float, float]) -> None:
        self._points.append(np.array(corners))

    def _bounds(self) -> Bbox:
        points = np.vstack(self._points)
        return Bbox([points.min(axis=0), points.max(axis=0)])

    def legend(self, rows: Sequence[Mapping[str, Stroke | Box | None]]) -> None:
        """Write below the drawing each row's words, each after its sample if it has one."""
        left, _, right, y = self._bounds().extents + np.array([0, 0, 0, 10])
        for row in filter(None, rows):
            x, y = left, y + 16
            for words, sample in row.items():
                indent, length = 0 if sample is None else 33, text_width(words, _LEGEND_SIZE)
                if x > left and x + indent + length > max(right, left + _LEGEND_WIDTH):
                    x, y = left, y + 16
                if isinstance(sample, Stroke):
                    self.line(np.array([[x, y], [x + 28, y]]), sample)
                elif sample:
                    self.box(np.array([x + 14, y]), np.array([28, 11]), sample)
                self.text(x + indent, y, words, _LEGEND_SIZE, FAINT)
                x += indent + length + (14 if sample else 5)

    def _label(self, centre: Floats, stroke: Stroke) -> None:
        size = np.array([text_width(stroke.label, LABEL_SIZE) + 3, LABEL_SIZE])
        self.box(centre, size, Box("white", "white", 0))
        self.text(centre[0], centre[1], stroke.label, LABEL_SIZE, stroke.colour, centred=True)

    def finished(self) -> Picture:
        """Paint the shapes, and size the figure to fit them."""
        lines, strokes = [points for points, _ in self._lines], [stroke for _, stroke in self._lines]
        for number, place in label_places(lines, [stroke.label for stroke in strokes]).items():
            self._label(place, strokes[number])
        heads, outlines, fills = [], [], []
        for number, stroke in enumerate(strokes):
            lines[number], triangles = with_heads(lines[number], stroke.width, stroke.head)
            for triangle in triangles:
                heads.append(triangle)
                outlines.append(stroke.colour)
                fills.append("white" if stroke.head == "hollow" else stroke.colour)
        layers = (
            LineCollection(
                lines,
                colors=[stroke.colour for stroke in strokes],
                linewidths=[stroke.width for stroke in strokes],
                linestyles=[stroke.pattern for stroke in strokes] or "solid",
            ),
            PathCollection(
                [outline for outline, _ in self._boxes],
                facecolors=[box.fill for _, box in self._boxes],
                edgecolors=[box.edge for _, box in self._boxes],
                linewidths=[box.width for _, box in self._boxes],
                linestyles=["dashed" if box.dashed else "solid" for _, box in self._boxes] or "solid",
            ),
            PolyCollection(heads, facecolors=fills, edgecolors=outlines, linewidths=1),
        )
        for zorder, layer in enumerate(layers):
            layer.set_zorder(zorder)
            self._axes.add_collection(layer, autolim=False)
        bounds = self._bounds().padded(_MARGIN)
        self._axes.set(xlim=bounds.intervalx, ylim=bounds.intervaly[::-1])
        width, height = bounds.size
        self._figure.set_size_inches(width / 72, height / 72)
        self._figure.set_dpi(72 * min(2, np.sqrt(_MOST_PIXELS / width / height), 30_000 / max(width, height)))
        return self._figure
