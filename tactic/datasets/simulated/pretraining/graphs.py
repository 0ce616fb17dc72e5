"""Graphs of many shapes and densities, with or without feedback."""

import numpy as np

from tactic.arrays import Bools
from tactic.datasets.simulated.pretraining.distribution import Rng, Settings
from tactic.errors import InputError
from tactic.graphs.dag import reachability
from tactic.graphs.random import ErdosRenyi, ScaleFree, shuffled

MOST_EDGES_PER_NODE = 4
SKIP_SHARE = 0.2
"""How often findings take their causes from all layers before them, and not only from the last."""


def draw_graph(nodes: int, settings: Settings, rng: Rng) -> Bools:
    """Draw a graph as the section `graph` says. It is a DAG unless that asks for feedback."""
    per_node = min(settings.edges_per_node, MOST_EDGES_PER_NODE, (nodes - 1) * rng.uniform(0.2, 0.5))
    dag = _draw_dag(settings.shape, nodes, per_node, rng)
    if not settings.feedback:
        return dag
    answered, paths = dag.T & (rng.random(dag.shape) < settings.feedback), reachability(dag).T
    closed = paths & (rng.random(dag.shape) < 0.3 * settings.feedback * dag.sum() / max(paths.sum(), 1))
    return dag | answered | closed


def _draw_dag(shape: str, nodes: int, per_node: float, rng: Rng) -> Bools:
    match shape:
        case "empty":
            return np.zeros((nodes, nodes), dtype=bool)
        case "random":
            return ErdosRenyi(per_node)(nodes, rng)
        case "in_hubs":
            return _hubs(nodes, per_node, rng)
        case "out_hubs":
            return _hubs(nodes, per_node, rng).T
        case "local":
            return _local(nodes, per_node, rng)
        case "confluent":
            return _tree(nodes, rng)
        case "branching":
            return _tree(nodes, rng).T
        case "layers":
            return _layers(nodes, rng)
        case "settings":
            return _settings_and_outcomes(nodes, rng)
        case "findings":
            return _findings(nodes, rng)
        case "trial":
            return _trial(nodes, per_node, rng)
        case "through_one_state":
            return _through_one_state(nodes, rng)
    raise InputError(f"the distribution names the unknown shape of graph {shape!r}")


def _hubs(nodes: int, per_node: float, rng: Rng) -> Bools:
    """Draw a scale-free graph whose hubs are effects. A tree may get a few more edges towards its root."""
    links = max(1, round(per_node))
    graph = ScaleFree(links)(nodes, rng) & (rng.random((nodes, nodes)) < per_node / links)
    if links > 1 or rng.random() < 0.5:
        return graph
    depth = np.zeros(nodes)
    for _ in graph:
        depth = (graph * (depth + 1)[None]).max(axis=1)
    return graph | (depth[:, None] > depth[None]) & (rng.random(graph.shape) < 0.7 / nodes)


def _local(nodes: int, per_node: float, rng: Rng) -> Bools:
    """Join the nodes that lie closest in a plane. In half of the graphs, causes lie left of their effects."""
    points = rng.random((nodes, 2))
    if rng.random() < 0.5:
        points = points[np.argsort(points[:, 0])]
    distance = np.linalg.norm(points[:, None] - points[None], axis=-1) + 0.2 * rng.random((nodes, nodes))
    cut = np.quantile(distance[np.triu_indices(nodes, 1)], min(2 * per_node / (nodes - 1), 1))
    return shuffled(np.triu(distance <= cut, 1), rng)


def _tree(nodes: int, rng: Rng) -> Bools:
    """Draw a tree whose edges run towards the root. A few nodes get a second child."""
    graph = np.zeros((nodes, nodes), dtype=bool)
    continues, second_children = rng.uniform(0, 0.8), rng.choice([0, 0.15, 0.4])
    for node in range(1, nodes):
        graph[node, node - 1 if rng.random() < continues else rng.integers(node)] = True
        graph[node, rng.integers(node)] |= rng.random() < second_children
    return shuffled(graph, rng)


def _layers(nodes: int, rng: Rng) -> Bools:
    """Draw two to four layers, with most edges from one to the next."""
    layer = np.sort(rng.integers(rng.integers(2, 5), size=nodes))
    apart = layer[None] - layer[:, None]
    chance = (apart == 1) + rng.choice([0, 0.3]) * (apart > 1) + rng.choice([0, 0.3]) * np.triu(apart == 0, 1)
    chance = chance * rng.lognormal(0, rng.uniform(0, 1), (nodes, 1))
    chance *= rng.uniform(1, 3.5) / np.maximum(chance.sum(axis=0), 1e-9)[None]
    return shuffled(rng.random((nodes, nodes)) < chance, rng)


def _settings_and_outcomes(nodes: int, rng: Rng) -> Bools:
    """Draw many roots, some of which act on nothing, and few edges between their outcomes."""
    roots = int(np.clip(rng.binomial(nodes, rng.uniform(0.25, 0.75)), 1, nodes - 1))
    reach = rng.lognormal(0, 0.8, roots) * (rng.random(roots) < rng.choice([0.7, 1])) + 1e-9
    chance = np.triu(np.full((nodes, nodes), rng.choice([0, 1, 2.5]) / (nodes - roots + 1)), 1)
    chance[:roots] = 0
    chance[:roots, roots:] = (rng.uniform(1.2, 4) * reach / reach.sum())[:, None]
    return shuffled(rng.random((nodes, nodes)) < np.minimum(chance, 0.92), rng)


def _findings(nodes: int, rng: Rng) -> Bools:
    """Draw layers in which every node has a cause nearby, and those of the last layer have many.

    In half of the graphs a node lies where its first cause does, so siblings tend to share their effects.
    """
    layers = int(rng.choice([2, 3, 3, 4]))
    layer = rng.permutation(np.sort(np.append(rng.integers(layers, size=nodes - 2), [0, layers - 1])))
    place, inherited = rng.random(nodes), rng.random() < 0.5
    reach, skips = rng.choice([0.03, 0.1] if inherited else [0.1, 0.3, 3]), rng.random() < SKIP_SHARE
    graph, earlier = np.zeros((nodes, nodes), dtype=bool), np.zeros(0, dtype=int)
    for depth in np.unique(layer):
        further_causes = rng.uniform(0, 6) if depth == layers - 1 else rng.choice([0, rng.random()])
        for node in np.flatnonzero(layer == depth):
            nearness = rng.gumbel(size=len(earlier)) - np.abs(place[earlier] - place[node]) / reach
            causes = earlier[np.argsort(-nearness)[: 1 + rng.poisson(further_causes)]]
            graph[causes, node] = True
            if inherited and len(causes):
                place[node] = place[causes[0]]
        earlier = np.flatnonzero((layer == depth) | ((layer < depth) & skips))
    return graph


def _trial(nodes: int, per_node: float, rng: Rng) -> Bools:
    """Draw covariates and a few outcomes. One root is the treatment, and acts on about half the outcomes."""
    outcomes = int(rng.integers(1, 2 + nodes // 4).clip(1, nodes - 1))
    treatment = nodes - outcomes - 1
    chance = np.triu(np.full((nodes, nodes), 2 * per_node / (nodes - 1)), 1)
    chance[:treatment, treatment + 1 :] = rng.uniform(0.1, 0.6)
    chance[:, treatment], chance[treatment, treatment + 1 :] = 0, 0.55
    return shuffled(rng.random((nodes, nodes)) < chance, rng)


def _through_one_state(nodes: int, rng: Rng) -> Bools:
    """Draw a few causes of the last node, which causes most others. Some of those cause each other too."""
    causes, state = int(rng.integers(1, 2 + nodes // 6)), nodes - 1
    graph = np.triu(rng.random((nodes, nodes)) < rng.choice([0.3, 1.5]) / nodes, 1)
    graph[:, state] = np.arange(nodes) < causes
    graph[state, causes:state] = rng.random(state - causes) < rng.choice([0.6, 1, 1])
    order = np.append(rng.permutation(state), state)
    return graph[np.ix_(order, order)]
