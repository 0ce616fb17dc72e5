"""Where a graph's boxes and arrows go. Causes are on the left; lengths are points, and y runs down."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.graphs.dag import greedy_dag, reachability
from tactic.outputs.drawing.detour import crossed, detour, rounded
from tactic.outputs.drawing.folding import fold
from tactic.outputs.drawing.labels import Label
from tactic.outputs.drawing.layering import Layering, layer_dag

_PART_GAP = np.array([22.0, 14.0])
_HEAD = 7.0
_LAYER_GAP, _LABELLED_LAYER_GAP = 34.0, 56.0
_CLEARANCES = (4.0, 5.2, 6.4)
"""How far a line that was not planned for keeps from boxes. Boxes stand at least 14 points apart."""
_BENDS = np.array([1, -1, 0.3, 2, -2, 3, -3])[:, None]
_STEPS = np.linspace(0, 1, 17)[:, None]
_BEZIER = np.hstack(
    [(1 - _STEPS) ** 3, 3 * _STEPS * (1 - _STEPS) ** 2, 3 * _STEPS**2 * (1 - _STEPS), _STEPS**3]
)


@dataclass(frozen=True, eq=False)
class Layout:
    """The places of a graph's boxes, and the lines that were planned between them."""

    centres: Floats
    sizes: Floats
    """The width and height of each box. Like `centres`, they are (d, 2)."""
    routes: dict[tuple[int, int], Floats]
    """The (points, 2) line of each edge that was laid out, from its source to its target."""

    @property
    def extent(self) -> Floats:
        """The width and height of the whole drawing."""
        return np.vstack([self.centres + self.sizes / 2, *self.routes.values()]).max(axis=0)

    def route(self, source: int, target: int) -> Floats:
        """Give the line of an edge. One that the layout did not plan for takes an arc."""
        if (source, target) in self.routes:
            return self.routes[source, target]
        if (target, source) in self.routes:
            return self.routes[target, source][::-1]
        return self.arc(source, target)

    def arc(self, source: int, target: int) -> Floats:
        """Join two boxes by one of a few arcs or, if each would pass behind another box, by a detour."""
        start, end = self.centres[source], self.centres[target]
        across = (end - start)[::-1] * [1, -1]
        middles = (start + end) / 2 + _BENDS * across * min(0.3, 70 / np.hypot(*across))
        starts, ends = self._border(source, middles), self._border(target, middles)
        arcs = _BEZIER @ np.stack(
            [starts, (starts + 2 * middles) / 3, (ends + 2 * middles) / 3, ends], axis=1
        )
        # Lines that pass the same box keep different distances from it, so that they do not merge.
        clearance = _CLEARANCES[(source + 2 * target) % len(_CLEARANCES)]
        others = ~np.isin(np.arange(len(self.centres)), [source, target])
        halves = self.sizes / 2 + np.where(others, clearance, 0)[:, None]
        free = ~crossed(arcs[:, :-1], arcs[:, 1:], self.centres, halves).any(axis=(1, 2))
        if free.any():
            return arcs[free.argmax()]
        line = detour(start, end, self.centres[others], halves[others])
        line[0], line[-1] = self._border(source, line[1:2])[0], self._border(target, line[-2:-1])[0]
        return rounded(line)

    def _border(self, node: int, towards: Floats) -> Floats:
        headings = towards - self.centres[node]
        reach = np.abs(headings / (self.sizes[node] / 2 + 1)).max(axis=1, keepdims=True)
        return self.centres[node] + headings / reach.clip(1e-9)


def lay_out(
    labels: Sequence[Label],
    edges: Bools,
    priority: Floats,
    feedback: Bools | None = None,
    labelled: bool = False,
) -> Layout:
    """Lay out a graph. Where `edges` has a cycle, those of higher `priority` point rightwards.

    Two opposite edges share one line, unless `feedback` marks their pair. Lines that will be `labelled` are
    made long enough for that.
    """
    dag = greedy_dag(priority, edges)
    rank = reachability(dag).sum(axis=0) * len(dag) + np.arange(len(dag))
    dag = (edges | edges.T) & (rank[:, None] < rank)
    edges = edges & (dag | ~edges.T | (False if feedback is None else feedback))
    lines = dag * np.add(edges, edges.T, dtype=int)
    ports = np.maximum(lines.sum(axis=0), lines.sum(axis=1))
    sizes = np.array([label.size for label in labels])
    sizes[:, 1] = np.maximum(sizes[:, 1], np.minimum(6.0 * ports + 6, 66))

    first_member = (reachability(dag | dag.T) | np.eye(len(dag), dtype=bool)).argmax(axis=1)
    groups = sorted(
        (np.flatnonzero(first_member == node) for node in np.unique(first_member)), key=lambda g: -len(g)
    )
    gap = _LABELLED_LAYER_GAP if labelled else _LAYER_GAP
    parts = [
        _lay_out_connected(dag[group][:, group], edges[group][:, group], sizes[group], gap)
        for group in groups
    ]
    centres = np.zeros_like(sizes)
    routes: dict[tuple[int, int], Floats] = {}
    for group, part, corner in zip(
        groups, parts, _pack_in_rows([part.extent for part in parts]), strict=True
    ):
        centres[group] = part.centres + corner
        routes |= {(int(group[i]), int(group[j])): line + corner for (i, j), line in part.routes.items()}
    return Layout(centres, sizes, routes)


def _pack_in_rows(extents: list[Floats]) -> list[Floats]:
    """Set rectangles side by side in rows, and return their corners."""
    area = sum(float(np.prod(extent + _PART_GAP)) for extent in extents)
    width = max(max(extent[0] for extent in extents), 1.4 * np.sqrt(area), 300)
    corners, x, y, bottom = [], 0.0, 0.0, 0.0
    for extent in extents:
        if x and x + extent[0] > width:
            x, y = 0.0, bottom
        corners.append(np.array([x, y]))
        x, bottom = x + extent[0] + _PART_GAP[0], max(bottom, y + extent[1] + _PART_GAP[1])
    return corners


def _lay_out_connected(dag: Bools, edges: Bools, sizes: Floats, gap: float) -> Layout:
    if len(dag) == 1:
        return Layout(sizes / 2, sizes, {})
    plan = layer_dag(dag, edges, sizes[:, 1])
    nodes = plan.layer[: len(dag)]
    left, right = _layer_bounds(plan, nodes, sizes[:, 0], gap)
    centres = np.column_stack([(left + right)[nodes] / 2, plan.height[: len(dag)]])
    leaving, arriving = _ports(plan, sizes[:, 1], 0, 1), _ports(plan, sizes[:, 1], -1, -2)
    routes = {}
    for edge, path in plan.paths.items():
        first, last = path[0], path[-1]
        # A line runs straight where its arrowhead will be.
        start, end = (0, _HEAD) if dag[edge] else (_HEAD, 0)
        heights = [leaving[edge], *plan.height[path[1:-1]], arriving[edge]]
        pieces = [[[centres[first, 0] + sizes[first, 0] / 2, heights[0]]]]
        for (before, after), (y0, y1) in zip(pairwise(plan.layer[path]), pairwise(heights), strict=True):
            x0, x1 = right[before] + start, left[after] - end
            bend = _BEZIER @ np.array([[x0, y0], [(x0 + x1) / 2, y0], [(x0 + x1) / 2, y1], [x1, y1]])
            pieces.append(bend if abs(y1 - y0) > 0.5 else bend[[0, -1]])
        pieces.append([[centres[last, 0] - sizes[last, 0] / 2, heights[-1]]])
        routes[edge] = np.vstack(pieces)
    folded = _folded(Layout(centres, sizes, routes), np.column_stack([right[:-1], left[1:] - _HEAD]))
    routes = {edge: line if dag[edge] else line[::-1] for edge, line in folded.routes.items()}
    return Layout(folded.centres, sizes, routes)


def _folded(layout: Layout, gaps: Floats) -> Layout:
    """Fold `layout` if it is long and thin, and move it into the corner."""
    stops, place = fold(gaps, *layout.extent)
    routes = {}
    for edge, line in layout.routes.items():
        xs = np.union1d(line[:, 0], stops[(stops > line[0, 0]) & (stops < line[-1, 0])])
        routes[edge] = place(np.column_stack([xs, np.interp(xs, *line.T)]))
    centres = place(layout.centres)
    corner = np.vstack([centres - layout.sizes / 2, *routes.values()]).min(axis=0)
    return Layout(centres - corner, layout.sizes, {edge: line - corner for edge, line in routes.items()})


def _layer_bounds(plan: Layering, nodes: Ints, widths: Floats, gap: float) -> tuple[Floats, Floats]:
    """Find each layer's left and right edge. The `gap` between them widens where edges climb steeply."""
    wide, climb = np.zeros((2, nodes.max() + 1))
    np.maximum.at(wide, nodes, widths)
    before, after = np.array([link for path in plan.paths.values() for link in pairwise(path)]).T
    np.maximum.at(climb, plan.layer[before], np.abs(plan.height[before] - plan.height[after]))
    step = wide + np.minimum(gap + 0.2 * climb, 110)
    left = np.cumsum(step) - step
    return left, left + wide


def _ports(plan: Layering, sizes: Floats, end: int, neighbour: int) -> dict[tuple[int, int], float]:
    """Spread the edges along one side of each box, in the order of where they go."""
    by_node: dict[int, list[tuple[int, int]]] = {}
    for edge, path in sorted(plan.paths.items(), key=lambda item: plan.height[item[1][neighbour]]):
        by_node.setdefault(path[end], []).append(edge)
    return {
        edge: plan.height[node] + (place - (len(edges) - 1) / 2) * min(8.0, (sizes[node] - 5) / len(edges))
        for node, edges in by_node.items()
        for place, edge in enumerate(edges)
    }


def with_heads(line: Floats, width: float, head: str | None) -> tuple[Floats, list[Floats]]:
    """Cut `line` short for its arrowhead, or for both of a double one, and give the three corners of each."""
    heads = []
    for _ in range({None: 0, "double": 2}.get(head, 1)):
        line, corners = _with_head(line, width)
        heads.append(corners)
    return line, heads


def _with_head(line: Floats, width: float) -> tuple[Floats, Floats]:
    length = _HEAD - 1 + 0.5 * width
    beyond = np.flatnonzero(np.hypot(*(line - line[-1]).T) >= length)
    kept = line[: beyond[-1] + 1] if len(beyond) else line[:1]
    heading = line[-1] - kept[-1]
    heading /= max(np.hypot(*heading), 1e-9)
    base, side = line[-1] - length * heading, heading[::-1] * [1, -1] * (2.2 + 0.5 * width)
    return np.vstack([kept, base]), np.array([line[-1], base + side, base - side])
