"""A user's graph, with the verdict on each edge and the dependences that it leaves unexplained."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby

from tactic.effects.checks.review import Review
from tactic.outputs.drawing import style
from tactic.outputs.drawing.canvas import Box, Stroke
from tactic.outputs.drawing.figure import Picture
from tactic.outputs.drawing.panel import DASHES, HIDDEN_ARC, draw_marked_graph
from tactic.outputs.drawing.resolution import for_print

_VERMILION = style.SIGN_COLOURS["negative"]
_STROKES = {
    "supported": Stroke(style.SIGN_COLOURS["positive"], 1.8, "filled"),
    "reversed": Stroke(_VERMILION, 2.2, "hollow"),
    "undecided": Stroke(style.FAINT, 1.3, "hollow", DASHES),
    "unseen": Stroke(style.BOX_EDGE, 0.9, "hollow", (1.0, 2.5)),
}
_UNEXPLAINED = Stroke(style.SIGN_COLOURS["mixed"], 2.0, None, (2.0, 2.5))
_SHIFTED = Box("#fbe3d4", _VERMILION, 1.6)
_MOST_VIOLATIONS, _MOST_COLUMNS = 6, 60


def draw_check(review: Review) -> Picture:
    """Draw the graph. Of a large one, the columns with something amiss come first."""
    violations = [(found.a, found.b) for found in review.violations[:_MOST_VIOLATIONS]]
    edges = _edge_strokes(review)
    lines = dict.fromkeys(review.hidden_pairs, HIDDEN_ARC) | dict.fromkeys(violations, _UNEXPLAINED)
    strokes = {pair: line for pair, line in lines.items() if pair[::-1] not in edges} | edges
    boxes = {shift.column: _SHIFTED for shift in review.unexplained_shifts}
    reversed_edges = [(edge.link.a, edge.link.b) for edge in review.edges if edge.verdict == "reversed"]
    by_interest = [*boxes, *(end for pair in [*violations, *reversed_edges, *edges] for end in pair)]
    shown = list(dict.fromkeys([*by_interest, *range(len(review.names))]))[:_MOST_COLUMNS]
    others: dict[str, Stroke | Box] = {
        "unexplained dependence": _UNEXPLAINED,
        "hidden cause": HIDDEN_ARC,
        "unexplained shift": _SHIFTED,
    }
    used = [*(replace(stroke, label="") for stroke in strokes.values()), *boxes.values()]
    remarks = ["The numbers are lags, in steps."] if any(stroke.label for stroke in edges.values()) else []
    if len(violations) < len(review.violations):
        remarks.append(f"The strongest {len(violations)} of {len(review.violations)} dependences are shown.")
    if len(shown) < len(review.names):
        remarks.append(f"{len(shown)} of {len(review.names):,} columns are shown.")
    legend: list[Mapping[str, Stroke | Box | None]] = [
        {words: stroke for words, stroke in _STROKES.items() if stroke in used},
        {words: mark for words, mark in others.items() if mark in used},
        dict.fromkeys(remarks),
    ]
    return for_print(draw_marked_graph(review.names, strokes, boxes, legend, shown))


def _edge_strokes(review: Review) -> dict[tuple[int, int], Stroke]:
    """Draw an edge with several lags once, with all of them and the verdict on the strongest."""
    strokes = {}
    for pair, group in groupby(review.edges, lambda edge: (edge.link.a, edge.link.b)):
        at_each_lag = list(group)
        verdict = max(at_each_lag, key=lambda edge: edge.link.strength).verdict
        lags = ", ".join(str(edge.link.lag) for edge in at_each_lag if edge.stated_lag)
        strokes[pair] = replace(_STROKES[verdict], label=lags)
    return strokes
