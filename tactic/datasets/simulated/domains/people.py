"""Surveys and patient records: weak effects, answers on short scales, and traits that nobody measured."""

import numpy as np
from scipy.special import expit

from tactic.arrays import Floats
from tactic.datasets.simulated.broad import mechanisms, noise
from tactic.datasets.simulated.broad.noise import unit
from tactic.datasets.simulated.domains.system import System, causes_and_outcomes
from tactic.datasets.simulated.untidy.background import NOTICEABLE
from tactic.datasets.simulated.untidy.graphs import draw_dag
from tactic.graphs.dag import topological_order


def people(nodes: int, n: int, rng: np.random.Generator) -> System:
    """An effect follows either its cause's recorded value, or the tendency behind that value."""
    graph = causes_and_outcomes(nodes, rng) if rng.random() < 0.3 else draw_dag(nodes, rng)
    graph = graph & (rng.random() > 0.08)
    traits = int(rng.choice([0, 0, 1, 2, 1 + nodes // 4]))
    belongs = rng.integers(traits + 1, size=nodes)[None] == np.arange(traits)[:, None]
    loadings = belongs * rng.lognormal(rng.normal(-0.3, 0.4), 0.3, belongs.shape)
    hidden = rng.normal(size=(n, traits)) @ loadings
    forms, log_effect = rng.dirichlet(np.full(6, 0.7)), rng.normal(-0.9, 0.45)
    passed_on, values, as_recorded = np.zeros((n, nodes)), np.zeros((n, nodes)), rng.choice([0.3, 1, 1])
    for node in topological_order(graph):
        parents = passed_on[:, graph[:, node]]
        p = parents.shape[1]
        tendency = hidden[:, node] + noise.draw_noise(rng.choice(["gaussian", noise.draw_kind(rng)]), n, rng)
        if p:
            weights = rng.lognormal(log_effect, 0.6, p) * rng.choice([1, 1, -1], p)
            kind = rng.choice(["linear", "monotone", "products"], p=[0.6, 0.3, 0.1])
            tendency += mechanisms.draw_signal(kind, parents, weights, 0.7, rng)
        values[:, node] = _recorded(unit(tendency), rng.choice(len(forms), p=forms), rng)
        passed_on[:, node] = unit(values[:, node] if rng.random() < as_recorded else tendency)
    return System(graph, values, shared=loadings > NOTICEABLE)


def _recorded(z: Floats, form: int, rng: np.random.Generator) -> Floats:
    amount = np.exp(rng.uniform(0.2, 1.1) * 4 * np.tanh(z / 4))
    match form:
        case 0:
            return 1.0 * (z > rng.normal(0.3, 0.7))
        case 1:
            return np.clip(
                np.round(rng.uniform(0.7, 1.8) * z + rng.normal(2.3, 0.8)), 0, rng.choice([3, 4, 6])
            )
        case 2:
            # Often none, and otherwise a skewed amount: costs, cigarettes, days of absence.
            return np.round(np.maximum(amount - np.quantile(amount, rng.uniform(0.1, 0.8)), 0) * 10)
        case 3:
            return np.round(amount / rng.lognormal(-2.5, 0.8))
        case 4:
            return np.round(
                expit(rng.uniform(0.7, 2) * z + rng.normal(0, 0.8)) * rng.choice([10, 20, 60, 100])
            )
    return np.round(z / rng.lognormal(-2.5, 0.7))
