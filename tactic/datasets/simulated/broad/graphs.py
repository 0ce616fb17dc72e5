"""DAGs of many shapes and densities."""

import numpy as np

from tactic.arrays import Bools
from tactic.graphs.random import ErdosRenyi, ScaleFree, shuffled

SHAPES = {"empty": 0.05, "random": 0.47, "in_hubs": 0.13, "out_hubs": 0.22, "local": 0.13}
"""How often a graph has each shape."""
EDGES_PER_NODE = (0.5, 3.3)
"""The density is drawn log-uniformly from this range, and kept below half of all pairs."""


def draw_graph(d: int, rng: np.random.Generator) -> Bools:
    """Draw a DAG of `d` nodes, with a random shape and density."""
    per_node = min(np.exp(rng.uniform(*np.log(EDGES_PER_NODE))), (d - 1) * rng.uniform(0.2, 0.5))
    kind = rng.choice(list(SHAPES), p=list(SHAPES.values()))
    if kind == "empty":
        return np.zeros((d, d), dtype=bool)
    if kind == "random":
        return ErdosRenyi(per_node)(d, rng)
    if kind == "local":
        return _local_graph(d, per_node, rng)
    links = max(1, round(per_node))
    graph = ScaleFree(links)(d, rng) & (rng.random((d, d)) < per_node / links)
    if links == 1 and rng.random() < 0.5:
        graph |= _extra_links(graph, rng)
    return graph if kind == "in_hubs" else graph.T


def _local_graph(d: int, per_node: float, rng: np.random.Generator) -> Bools:
    """Join the nodes that lie closest in a plane. In half of the graphs, causes lie left of their effects."""
    points = rng.random((d, 2))
    if rng.random() < 0.5:
        points = points[np.argsort(points[:, 0])]
    distance = np.linalg.norm(points[:, None] - points[None], axis=-1) + 0.2 * rng.random((d, d))
    cut = np.quantile(distance[np.triu_indices(d, 1)], min(2 * per_node / (d - 1), 1))
    return shuffled(np.triu(distance <= cut, 1), rng)


def _extra_links(tree: Bools, rng: np.random.Generator) -> Bools:
    """Draw a few edges to add to a tree. Each runs towards the root, and so never closes a cycle."""
    depth = np.zeros(len(tree))
    for _ in tree:
        depth = (tree * (depth + 1)[None]).max(axis=1)
    return (depth[:, None] > depth[None]) & (rng.random(tree.shape) < 0.7 / len(tree))
