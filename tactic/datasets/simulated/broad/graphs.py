"""DAGs of many shapes and densities."""

import numpy as np

from tactic.arrays import Bools
from tactic.graphs.random import ErdosRenyi, ScaleFree, shuffled


def draw_graph(d: int, rng: np.random.Generator) -> Bools:
    per_node = min(np.exp(rng.uniform(np.log(0.5), np.log(3.3))), (d - 1) * rng.uniform(0.2, 0.5))
    kind = rng.choice(["empty", "random", "in_hubs", "out_hubs", "local"], p=[0.05, 0.47, 0.13, 0.22, 0.13])
    if kind == "empty":
        return np.zeros((d, d), dtype=bool)
    if kind == "random":
        return ErdosRenyi(per_node)(d, rng)
    if kind == "local":
        points = rng.random((d, 2))
        points = points[np.argsort(points[:, 0])] if rng.random() < 0.5 else points
        distance = np.linalg.norm(points[:, None] - points[None], axis=-1) + 0.2 * rng.random((d, d))
        cut = np.quantile(distance[np.triu_indices(d, 1)], min(2 * per_node / (d - 1), 1))
        return shuffled(np.triu(distance <= cut, 1), rng)
    links = max(1, round(per_node))
    graph = ScaleFree(links)(d, rng) & (rng.random((d, d)) < per_node / links)
    if links == 1 and rng.random() < 0.5:
        graph |= _extra_links(graph, rng)
    return graph if kind == "in_hubs" else graph.T


def _extra_links(tree: Bools, rng: np.random.Generator) -> Bools:
    """A few edges that make a tree less than pure, each towards the root and so never closing a cycle."""
    depth = np.zeros(len(tree))
    for _ in tree:
        depth = (tree * (depth + 1)[None]).max(axis=1)
    return (depth[:, None] > depth[None]) & (rng.random(tree.shape) < 0.7 / len(tree))
