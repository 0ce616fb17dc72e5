"""The picture of a graph as plain shapes, which `raster` and `picture` both paint."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.outputs.drawing.labels import FONT_SIZE, LINE_HEIGHT, Label, is_drawable, text_width
from tactic.outputs.drawing.layout import Layout, arrow, lay_out

INK, FAINT = "#1f2933", "#66727f"
BOX_FILL, BOX_EDGE, BOX_RADIUS = "#f1f4f8", "#8794a3", 5.0
# Okabe and Ito's blue, vermilion and amber can be told apart with any colour vision.
SIGN_COLOURS = {"positive": "#0072b2", "negative": "#d55e00", "mixed": "#8a5fb0", "none": FAINT}
_SIGN_WORDS = {
    "positive": "raises",
    "negative": "lowers",
    "mixed": "raises and lowers",
    "none": "no effect seen",
}
_OUTCOMES = {"right": "#0072b2", "reversed": "#e69f00", "extra": "#c1272d", "missed": "#b3bcc6"}
_MARGIN = 18.0


@dataclass(frozen=True)
class Text:
    x: float
    y: float
    """The middle of the line."""
    words: str
    size: float = FONT_SIZE
    colour: str = INK
    centred: bool = False


@dataclass
class Scene:
    """Painted in the order of the fields."""

    lines: list[tuple[Floats, str, float]] = field(default_factory=list)
    """Points, colour and width."""
    boxes: list[tuple[Floats, Floats]] = field(default_factory=list)
    """Top left corner and size."""
    heads: list[tuple[Floats, str]] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)

    @property
    def size(self) -> Floats:
        ends = [
            [text.x + text_width(text.words, text.size), text.y + 4]
            for text in self.texts
            if not text.centred
        ]
        corners = [corner + size for corner, size in self.boxes]
        return np.vstack([*ends, *corners, *(line for line, _, _ in self.lines)]).max(axis=0) + _MARGIN

    def add_arrow(self, line: Floats, colour: str, width: float, directed: bool = True) -> None:
        if directed:
            line, head = arrow(line, width)
            self.heads.append((head, colour))
        self.lines.append((line, colour, width))


def line_width(probability: float) -> float:
    return 0.5 + 1.6 * probability**2


def compose_scene(
    names: Sequence[str],
    graph: Bools,
    scores: Floats,
    truth: Bools | None = None,
    signs: Mapping[tuple[int, int], str] | None = None,
) -> Scene:
    """Edges are coloured by how they compare with `truth` if it is given, or else by their `signs`."""
    drawable = [is_drawable(name) for name in names]
    labels = [
        Label.of(name if drawable[place] else f"column {place + 1}") for place, name in enumerate(names)
    ]
    scene, corner = Scene(), np.array([_MARGIN, _MARGIN])
    if truth is None:
        layout = lay_out(labels, graph, scores)
        kinds = {(i, j): (signs or {}).get((i, j), "") for i, j in np.argwhere(graph).tolist()}
        _add_panel(
            scene, layout, labels, corner, {e: SIGN_COLOURS.get(k, INK) for e, k in kinds.items()}, scores
        )
        legend = {
            _SIGN_WORDS[sign]: colour for sign, colour in SIGN_COLOURS.items() if sign in kinds.values()
        }
    else:
        legend = _add_comparison(scene, labels, graph, scores, truth)
    remarks = ["Thicker arrows are more probable."] if len(np.unique(scores[graph])) > 1 else []
    remarks += [] if graph.any() else ["No edge was chosen."]
    remarks += ["A line without a head has no known direction."] if (graph & graph.T).any() else []
    remarks += [] if all(drawable) else ["Columns are numbered where no installed font has their letters."]
    _add_legend(scene, legend, remarks)
    return scene


def _add_comparison(
    scene: Scene, labels: list[Label], graph: Bools, scores: Floats, truth: Bools
) -> dict[str, str]:
    """Both graphs with their nodes in the same places, so that the eye can go between them."""
    layout = lay_out(labels, graph | truth, scores + 2 * truth)
    found = np.select([truth | (graph.T & truth.T), truth.T], ["right", "reversed"], "extra")
    actual = np.select([graph, graph.T], ["right", "reversed"], "missed")
    width, height = layout.extent
    step = [width + 44, 0] if width < max(760, height) else [0, height + 50]
    corner = np.array([_MARGIN, _MARGIN + 24])
    panels = (("Found", graph, found, scores), ("Truth", truth, actual, np.full(truth.shape, 0.8)))
    for title, edges, verdicts, weights in panels:
        count = int(np.triu(edges | edges.T).sum())
        scene.texts.append(Text(corner[0], corner[1] - 18, f"{title}: {count} edge{'s' * (count != 1)}", 12))
        colours = {(i, j): _OUTCOMES[verdicts[i, j]] for i, j in np.argwhere(edges).tolist()}
        _add_panel(scene, layout, labels, corner, colours, weights)
        corner = corner + np.array([max(step[0], 130) if step[0] else 0, step[1]])
    shown = {*found[graph], *actual[truth]}
    return {outcome: colour for outcome, colour in _OUTCOMES.items() if outcome in shown}


def _add_panel(
    scene: Scene,
    layout: Layout,
    labels: list[Label],
    corner: Floats,
    colours: dict[tuple[int, int], str],
    weights: Floats,
) -> None:
    for source, target in sorted(colours, key=lambda edge: weights[edge]):
        directed = (target, source) not in colours
        if directed or source < target:
            line = layout.route(source, target) + corner
            scene.add_arrow(line, colours[source, target], line_width(weights[source, target]), directed)
    for label, centre, size in zip(labels, layout.centres + corner, layout.sizes, strict=True):
        scene.boxes.append((centre - size / 2, size))
        top = centre[1] - LINE_HEIGHT * (len(label.lines) - 1) / 2
        scene.texts += [
            Text(centre[0], top + LINE_HEIGHT * n, line, centred=True) for n, line in enumerate(label.lines)
        ]


def _add_legend(scene: Scene, legend: Mapping[str, str], remarks: list[str]) -> None:
    width, y = scene.size + np.array([0, 6])
    x = _MARGIN
    for words, colour in legend.items():
        scene.add_arrow(np.array([[x, y], [x + 20, y]]), colour, 1.6)
        scene.texts.append(Text(x + 25, y, words, 9, FAINT))
        x += 39 + text_width(words, 9)
    for remark in remarks:
        if x > _MARGIN and x + text_width(remark, 9) > width:
            x, y = _MARGIN, y + 15
        scene.texts.append(Text(x, y, remark, 9, FAINT))
        x += 10 + text_width(remark, 9)
