"""Surveys and patient records: weak effects, answers on short scales, and traits that nobody measured."""

import numpy as np
from scipy.special import expit

from tactic.arrays import Floats
from tactic.datasets.simulated.broad import mechanisms, noise
from tactic.datasets.simulated.broad.noise import unit_variance
from tactic.datasets.simulated.domains.system import System, causes_and_outcomes
from tactic.datasets.simulated.untidy.background import NOTICEABLE
from tactic.datasets.simulated.untidy.graphs import draw_dag
from tactic.graphs.dag import topological_order

FORMS = ("yes_no", "short_scale", "often_none", "amount", "bounded_score", "measurement")
"""The forms in which a tendency may be recorded."""
EMPTY_SHARE = 0.08


def people(nodes: int, n: int, rng: np.random.Generator) -> System:
    """Simulate a survey. An effect follows either its cause's recorded value, or the tendency behind it."""
    graph = causes_and_outcomes(nodes, rng) if rng.random() < 0.3 else draw_dag(nodes, rng)
    if rng.random() <= EMPTY_SHARE:
        graph = np.zeros_like(graph)
    traits = int(rng.choice([0, 0, 1, 2, 1 + nodes // 4]))
    belongs = rng.integers(traits + 1, size=nodes)[None] == np.arange(traits)[:, None]
    loadings = belongs * rng.lognormal(rng.normal(-0.3, 0.4), 0.3, belongs.shape)
    hidden = rng.normal(size=(n, traits)) @ loadings
    form_shares, log_effect = rng.dirichlet(np.full(len(FORMS), 0.7)), rng.normal(-0.9, 0.45)
    passed_on, values, as_recorded = np.zeros((n, nodes)), np.zeros((n, nodes)), rng.choice([0.3, 1, 1])
    for node in topological_order(graph):
        parents = passed_on[:, graph[:, node]]
        p = parents.shape[1]
        tendency = hidden[:, node] + noise.draw_noise(rng.choice(["gaussian", noise.draw_kind(rng)]), n, rng)
        if p:
            weights = rng.lognormal(log_effect, 0.6, p) * rng.choice([1, 1, -1], p)
            kind = rng.choice(["linear", "monotone", "products"], p=[0.6, 0.3, 0.1])
            tendency += mechanisms.draw_signal(kind, parents, weights, 0.7, rng)
        values[:, node] = _recorded(unit_variance(tendency), rng.choice(FORMS, p=form_shares), rng)
        passed_on[:, node] = unit_variance(values[:, node] if rng.random() < as_recorded else tendency)
    return System(graph, values, shared=loadings > NOTICEABLE)


def _recorded(z: Floats, form: str, rng: np.random.Generator) -> Floats:
    amount = np.exp(rng.uniform(0.2, 1.1) * 4 * np.tanh(z / 4))
    match form:
        case "yes_no":
            return 1.0 * (z > rng.normal(0.3, 0.7))
        case "short_scale":
            answer = np.round(rng.uniform(0.7, 1.8) * z + rng.normal(2.3, 0.8))
            return np.clip(answer, 0, rng.choice([3, 4, 6]))
        case "often_none":
            # Such as costs, cigarettes, or days of absence.
            return np.round(np.maximum(amount - np.quantile(amount, rng.uniform(0.1, 0.8)), 0) * 10)
        case "amount":
            return np.round(amount / rng.lognormal(-2.5, 0.8))
        case "bounded_score":
            share = expit(rng.uniform(0.7, 2) * z + rng.normal(0, 0.8))
            return np.round(share * rng.choice([10, 20, 60, 100]))
    return np.round(z / rng.lognormal(-2.5, 0.7))
