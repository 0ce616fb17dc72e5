"""Experiments on a machine: settings that someone chose, and precise sensors that follow physical laws."""

import numpy as np

from tactic.arrays import Floats
from tactic.datasets.simulated.broad import mechanisms, noise
from tactic.datasets.simulated.broad.noise import unit_variance
from tactic.datasets.simulated.domains.system import System, causes_and_outcomes
from tactic.datasets.simulated.untidy.graphs import draw_dag
from tactic.graphs.dag import topological_order

SATURATED_SHARE = 0.12
"""How often a sensor cannot read its highest values."""


def apparatus(nodes: int, n: int, rng: np.random.Generator) -> System:
    """Simulate a machine whose roots are chosen settings, and whose other nodes are sensors.

    Sensors may read one unrecorded quantity together, and the settings may have been chosen together.
    """
    graph = causes_and_outcomes(nodes, rng) if rng.random() < 0.65 else draw_dag(nodes, rng)
    roots, values = graph.sum(axis=0) == 0, np.zeros((n, nodes))
    log_noise, in_steps = rng.uniform(-3.5, -0.7), rng.choice([0, 0.4, 1])
    kind = rng.choice(["gaussian", noise.draw_kind(rng)])
    set_together = roots & (rng.random(nodes) < 0.6) & (rng.random() < 0.25)
    feels_surroundings = ~roots & (rng.random(nodes) < 0.6) & (rng.random() < 0.3)
    runs = rng.integers(rng.integers(6, 40), size=n)
    surroundings = rng.normal(size=n)
    for node in topological_order(graph):
        if roots[node]:
            setting = _setting(n, rng.random() < in_steps, rng)
            values[:, node] = unit_variance(setting[runs % n] if set_together[node] else setting)
            continue
        signal = unit_variance(_law(values[:, graph[:, node]], rng))
        errors = (
            noise.draw_noise(kind, n, rng) + feels_surroundings[node] * rng.lognormal(0.3, 0.6) * surroundings
        )
        errors *= (signal - signal.min() + 0.3) ** rng.choice([0, 0, 0.5, 1])
        reading = signal + rng.lognormal(log_noise, 0.8) * unit_variance(errors)
        if rng.random() < SATURATED_SHARE:
            reading = np.minimum(reading, np.quantile(reading, rng.uniform(0.6, 0.98)))
        values[:, node] = unit_variance(np.round(reading / rng.lognormal(-4, 1.2)))
    return System(graph, values, shared=np.stack([set_together, feels_surroundings]))


def _setting(n: int, in_steps: bool, rng: np.random.Generator) -> Floats:
    beta_shape = [(1, 1), (1, 1), (3, 3), (1, 3)][rng.integers(4)]
    places = rng.beta(*beta_shape, n)
    if in_steps:
        steps = rng.choice([2, 3, 4, 6, 10, 20])
        places = np.floor(places * steps) / steps
    return places if rng.random() < 0.8 else np.exp(rng.uniform(1, 4) * places)


def _law(parents: Floats, rng: np.random.Generator) -> Floats:
    """Return a sum of terms of very different sizes, a product of powers, or one cause scaling the rest."""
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
