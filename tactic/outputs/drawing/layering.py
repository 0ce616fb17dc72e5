"""Sugiyama's steps for one connected DAG: put nodes in layers, order each layer, then space it.

A long edge gets a waypoint in every layer that it crosses, so that it runs between nodes and never through
one. Items are numbered: the nodes first, then the waypoints.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.graphs.dag import topological_order

_MOST_WAYPOINTS = 4000
_NODE_GAP = 14.0
_WAYPOINT_GAP = 5.0


@dataclass(frozen=True, eq=False)
class Layering:
    """The layer and the height of each node and waypoint."""

    layer: Ints
    height: Floats
    """Where the middle of each item lies within its layer."""
    paths: dict[tuple[int, int], list[int]]
    """Each edge's items from left to right, which is from target to source for one that closes a cycle."""


def layer_dag(dag: Bools, edges: Bools, sizes: Floats) -> Layering:
    """Arrange a connected DAG in layers, with a path for each of `edges`, which run along or against its own.

    `sizes` are the nodes' heights.
    """
    layer = _layers(dag).tolist()
    paths, budget = {}, _MOST_WAYPOINTS
    # In a very dense graph only the shorter edges are routed; the others go straight, behind the nodes.
    for source, target in sorted(
        np.argwhere(edges).tolist(), key=lambda ends: abs(layer[ends[1]] - layer[ends[0]])
    ):
        left, right = (source, target) if dag[source, target] else (target, source)
        crossed = range(layer[left] + 1, layer[right])
        crossed = crossed if len(crossed) <= budget else range(0)
        budget -= len(crossed)
        paths[source, target] = [left, *range(len(layer), len(layer) + len(crossed)), right]
        layer += crossed
    links = [
        link for path in paths.values() for link in pairwise(path) if layer[link[1]] - layer[link[0]] == 1
    ]
    layers, joined = np.array(layer), np.array(links, dtype=int).reshape(-1, 2)
    room = np.concatenate([sizes + _NODE_GAP, np.full(len(layer) - len(dag), _WAYPOINT_GAP)])
    return Layering(layers, _space(_order(layers, joined), joined, room, len(dag)), paths)


def _layers(dag: Bools) -> Ints:
    order, layer = topological_order(dag), np.zeros(len(dag), dtype=int)
    for node in order:
        layer[node] = layer[dag[:, node]].max(initial=-1) + 1
    # A node with more children than parents shortens its edges by moving up to the children.
    for node in order[::-1]:
        if dag[node].sum() > dag[:, node].sum():
            layer[node] = layer[dag[node]].min() - 1
    return np.unique(layer, return_inverse=True)[1]


def _order(layers: Ints, links: Ints) -> list[Ints]:
    """Sweep back and forth, sorting each layer by its neighbours' mean place; keep the fewest crossings."""
    rows: list[Ints] = [np.flatnonzero(layers == number) for number in range(layers.max() + 1)]
    between = [links[layers[links[:, 0]] == number] for number in range(len(rows) - 1)]
    place, rng = np.zeros(len(layers)), np.random.default_rng(0)
    best, fewest = list(rows), np.inf
    for sweep in range(48 if len(layers) < 120 else 8):
        if sweep % 8 == 0:
            for row in rows:
                place[rng.permutation(row) if sweep else row] = np.linspace(0, 1, len(row) + 2)[1:-1]
        forwards = sweep % 2 == 0
        for gap in range(len(between)) if forwards else reversed(range(len(between))):
            fixed, free = between[gap].T if forwards else between[gap].T[::-1]
            row = rows[gap + forwards]
            pull = np.bincount(free, place[fixed], len(layers))[row] + 1e-3 * place[row]
            mean = pull / (np.bincount(free, minlength=len(layers))[row] + 1e-3)
            place[row[np.argsort(mean, kind="stable")]] = np.linspace(0, 1, len(row) + 2)[1:-1]
        ends = (place[pairs].T for pairs in between)
        crossings = sum(((left[:, None] < left) & (right[:, None] > right)).sum() for left, right in ends)
        if crossings < fewest:
            best, fewest = [row[np.argsort(place[row])] for row in rows], crossings
        if not fewest:
            break
    return best


def _space(rows: list[Ints], links: Ints, room: Floats, nodes: int) -> Floats:
    """Move each item towards its neighbours, as far as the order and `room` allow."""
    height = np.zeros(len(room))
    offsets = [np.cumsum(room[row]) - room[row] / 2 for row in rows]
    for row, offset in zip(rows, offsets, strict=True):
        height[row] = offset - offset.mean()
    item, neighbour = np.concatenate([links, links[:, ::-1]]).T
    # Links between waypoints pull hardest, which straightens long edges.
    stiffness = 1.0 + (item >= nodes) + (neighbour >= nodes) + 3 * ((item >= nodes) & (neighbour >= nodes))
    weight = np.bincount(item, stiffness, len(room)) + 1e-3
    steps = list(zip(rows, offsets, strict=True))
    for sweep in range(12):
        for row, offset in steps if sweep % 2 else steps[::-1]:
            wanted = np.bincount(item, stiffness * height[neighbour], len(room))[row] / weight[row]
            # Items that want the same place go halfway between pushing each other down and up.
            down, up = np.maximum.accumulate(wanted - offset), np.minimum.accumulate((wanted - offset)[::-1])
            height[row] = offset + (down + up[::-1]) / 2
    return height - (height - room / 2).min()
