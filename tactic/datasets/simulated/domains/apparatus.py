"""Experiments on a machine: settings that someone chose, and precise sensors that follow physical laws."""

import numpy as np

from tactic.arrays import Floats
from tactic.datasets.simulated.broad import mechanisms, noise
from tactic.datasets.simulated.broad.noise import unit
from tactic.datasets.simulated.domains.system import System, causes_and_outcomes
from tactic.datasets.simulated.untidy.graphs import draw_dag
from tactic.graphs.dag import topological_order


def apparatus(nodes: int, n: int, rng: np.random.Generator) -> System:
    """Sensors may read one unrecorded quantity together, and the settings may have been chosen together."""
    graph = causes_and_outcomes(nodes, rng) if rng.random() < 0.65 else draw_dag(nodes, rng)
    roots, values = graph.sum(axis=0) == 0, np.zeros((n, nodes))
    log_noise, stepped = rng.uniform(-3.5, -0.7), rng.choice([0, 0.4, 1])
    kind = rng.choice(["gaussian", noise.draw_kind(rng)])
    planned = roots & (rng.random(nodes) < 0.6) & (rng.random() < 0.25)
    ambient = ~roots & (rng.random(nodes) < 0.6) & (rng.random() < 0.3)
    runs = rng.integers(rng.integers(6, 40), size=n)
    surroundings = rng.normal(size=n)
    for node in topological_order(graph):
        if roots[node]:
            setting = _setting(n, rng.random() < stepped, rng)
            values[:, node] = unit(setting[runs % n] if planned[node] else setting)
            continue
        signal = unit(_law(values[:, graph[:, node]], rng))
        errors = noise.draw_noise(kind, n, rng) + ambient[node] * rng.lognormal(0.3, 0.6) * surroundings
        errors *= (signal - signal.min() + 0.3) ** rng.choice([0, 0, 0.5, 1])
        reading = signal + rng.lognormal(log_noise, 0.8) * unit(errors)
        if rng.random() < 0.12:
            reading = np.minimum(reading, np.quantile(reading, rng.uniform(0.6, 0.98)))
        values[:, node] = unit(np.round(reading / rng.lognormal(-4, 1.2)))
    return System(graph, values, shared=np.stack([planned, ambient]))


def _setting(n: int, stepped: bool, rng: np.random.Generator) -> Floats:
    places = rng.beta(*[(1, 1), (1, 1), (3, 3), (1, 3)][rng.integers(4)], n)
    places = np.floor(places * (count := rng.choice([2, 3, 4, 6, 10, 20]))) / count if stepped else places
    return places if rng.random() < 0.8 else np.exp(rng.uniform(1, 4) * places)


def _law(parents: Floats, rng: np.random.Generator) -> Floats:
    """A sum of terms of very different sizes, a product of powers, or one cause that scales the others."""
    p = parents.shape[1]
    weights = rng.lognormal(0, rng.choice([0.4, 1.2]), p) * rng.choice([1, 1, -1], p)
    positive = parents - parents.min(axis=0, keepdims=True) + rng.lognormal(0, 0.9, (1, p))
    match rng.integers(5):
        case 0:
            return np.exp(np.log(positive) @ rng.choice([1, 1, 2, 0.5, -1, -0.5], p) / max(p / 3, 1))
        case 1 if p > 1:
            gain = mechanisms.draw_signal("additive", parents[:, :1], weights[:1], 1.0, rng)
            return (gain - gain.min() + rng.lognormal(-1, 1)) * (positive[:, 1:] @ np.abs(weights[1:]))
    kind = rng.choice(["linear", "monotone", "index"], p=[0.45, 0.4, 0.15])
    return mechanisms.draw_signal(kind, parents, weights, rng.lognormal(-0.3, 0.4), rng)
