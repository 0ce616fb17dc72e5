"""Graphs as real systems have them: sparse ones, trees, layers and feedback."""

import numpy as np

from tactic.arrays import Bools
from tactic.datasets.simulated.broad.graphs import draw_graph
from tactic.graphs.dag import reachability
from tactic.graphs.random import shuffled

SHAPES = {"broad": 0.42, "sparse": 0.3, "tree": 0.14, "layers": 0.14}
"""How often a graph has each shape."""


def draw_dag(d: int, rng: np.random.Generator) -> Bools:
    """Draw a DAG of `d` nodes in one of the `SHAPES`."""
    kind = rng.choice(list(SHAPES), p=list(SHAPES.values()))
    if kind == "tree":
        return draw_tree(d, rng) if rng.random() < 0.4 else draw_tree(d, rng).T
    if kind == "layers":
        layer = np.sort(rng.integers(rng.integers(2, 5), size=d))
        layers_apart = layer[None] - layer[:, None]
        chance = (
            (layers_apart == 1)
            + rng.choice([0, 0.3]) * (layers_apart > 1)
            + rng.choice([0, 0.3]) * np.triu(layers_apart == 0, 1)
        )
        chance = chance * rng.lognormal(0, rng.uniform(0, 1), (d, 1))
        parents = rng.uniform(1, 3.5)
        return shuffled(
            rng.random((d, d)) < parents * chance / np.maximum(chance.sum(axis=0), 1e-9)[None], rng
        )
    graph = draw_graph(d, rng)
    if kind == "sparse":
        graph = graph & (rng.random((d, d)) < rng.uniform(0.9, 1.8) * d / max(graph.sum(), 1))
    return graph


def draw_tree(d: int, rng: np.random.Generator) -> Bools:
    """Draw a tree whose edges run towards the root. A few nodes get a second child."""
    graph, continues, second_children = (
        np.zeros((d, d), dtype=bool),
        rng.uniform(0, 0.8),
        rng.choice([0, 0.15, 0.4]),
    )
    for node in range(1, d):
        graph[node, node - 1 if rng.random() < continues else rng.integers(node)] = True
        graph[node, rng.integers(node)] |= rng.random() < second_children
    return shuffled(graph, rng)


def with_feedback(dag: Bools, rng: np.random.Generator) -> Bools:
    """Add cycles to `dag`, by answering some edges with their reverse and closing some longer paths."""
    answered = dag.T & (rng.random(dag.shape) < rng.uniform(0, 0.35))
    paths = reachability(dag).T
    closed = paths & (rng.random(dag.shape) < 0.08 * dag.sum() / max(paths.sum(), 1))
    return dag | answered | closed
