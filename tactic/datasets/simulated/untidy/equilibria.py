"""Systems that have settled: linear ones with feedback, quantities that add up, and regulated genes."""

import numpy as np
from scipy.signal import lfilter

from tactic.arrays import Bools, Floats
from tactic.datasets.simulated.broad import noise
from tactic.datasets.simulated.untidy.background import Background
from tactic.datasets.simulated.untidy.experiments import Actions
from tactic.graphs.dag import is_dag, topological_order
from tactic.tables.table import Environments, standardise

Rng = np.random.Generator
MOST_ROUNDS = 12
"""Gene levels are updated at most this often on the way to their steady state."""


def linear(graph: Bools, background: Background, actions: Actions, rng: Rng) -> Floats:
    """Simulate (n, nodes) values of a linear system, whose variances grow along the graph.

    A time series may be seen through a slow instrument.
    """
    (n, nodes), time = background.inputs.shape, background.time
    low, high = [(0.5, 2.0), (0.1, 1.0), (0.3, 0.9), (0.3, 0.7)][rng.integers(4)]
    signs = np.where(rng.random(graph.shape) < rng.choice([0, 0.15, 0.5, 0.5]), -1, 1)
    weights = graph * rng.uniform(low, high, graph.shape) * signs
    if not is_dag(graph):
        weights /= max(np.abs(np.linalg.eigvals(np.abs(weights))).max() / rng.uniform(0.5, 0.85), 1)
    kind = rng.choice(["gaussian", "bursts", noise.draw_kind(rng)], p=[0.4, 0.15, 0.45])
    rate = rng.uniform(0.05, 0.4)
    shocks = [
        (rng.random(n) < rate) + 0.05 * rng.normal(size=n)
        if kind == "bursts"
        else noise.draw_noise(kind, n, rng)
        for _ in graph
    ]
    inputs = standardise(np.column_stack([time.persist(np.asarray(shock), rng) for shock in shocks]))
    scales = rng.lognormal(0, rng.choice([0, 0.4]), (1, nodes))
    inputs = (inputs * background.spread + background.inputs) * scales
    values = _settle(weights, inputs, background, actions, rng)
    if time.memory and rng.random() < 0.4:
        for column in values.T:
            response = np.arange(1.0, 16) ** 3 * np.exp(-np.arange(1, 16) / rng.uniform(0.4, 1.2))
            column[:] = lfilter(response, [1], column)
        values = standardise(values) + rng.uniform(0.05, 0.7) * rng.normal(size=values.shape)
    return values


def accumulating(graph: Bools, background: Background, actions: Actions, rng: Rng) -> Floats:
    """Simulate (n, nodes) amounts, where each node passes on its parents' with its own, as flows do."""
    (n, nodes), time = background.inputs.shape, background.time
    kind = rng.choice(["gaussian", "gumbel", "gamma"])
    own = np.column_stack([time.persist(noise.draw_noise(kind, n, rng), rng) for _ in graph])
    if background.shared.any() and rng.random() < 0.7:
        # Where there are hidden causes at all, neighbours share more of them than others do.
        near = np.linalg.matrix_power(np.eye(nodes) + 0.5 * (graph | graph.T), int(rng.integers(1, 5)))
        own = own + rng.lognormal(0, 0.6) * standardise(own[::-1] @ near)
    logs = standardise(own * background.spread + background.inputs) * rng.uniform(0.15, 1.0)
    inputs = np.exp(4 * np.tanh(logs * rng.lognormal(0, 0.3, (1, nodes)) / 4))
    inputs *= (
        rng.lognormal(0, rng.uniform(0.3, 1.2), (1, nodes))
        * np.where(graph.any(axis=0), rng.uniform(0.2, 1), 1)[None]
    )
    weights = graph * rng.uniform(rng.choice([0.1, 0.9]), 1, graph.shape)
    values = _settle(weights, inputs, background, actions, rng)
    return values * rng.lognormal(0, rng.lognormal(-2.5, 0.9), values.shape)


def _settle(weights: Floats, inputs: Floats, background: Background, actions: Actions, rng: Rng) -> Floats:
    """Solve x = x W + inputs in each row. Actions are in units of the undisturbed system."""
    free = inputs @ np.linalg.inv(np.eye(len(weights)) - weights)
    if actions.environments is None and not background.time.delay:
        return free
    mean, spread, values = free.mean(axis=0), free.std(axis=0), free.copy()
    order = topological_order(weights != 0)
    for node in np.tile(order, 1 if is_dag(weights != 0) else 4):
        signal = values @ weights[:, node]
        value = background.time.arrive(signal - signal.mean(), rng) + signal.mean() + inputs[:, node]
        values[:, node] = mean[node] + spread[node] * actions.on(node, (value - mean[node]) / spread[node])
    return values


def regulatory(graph: Bools, n: int, d: int, knockouts: bool, rng: Rng) -> tuple[Floats, Environments | None]:
    """Simulate (n, nodes) steady states of genes that are regulated by Hill's law, in cells that vary.

    With `knockouts`, most environments halve or stop the making of one of the first `d` genes.
    """
    nodes = len(graph)
    rates: Floats = np.ones((n, nodes))
    is_perturbed: Bools = np.ones(n, dtype=bool)
    environments = None
    if knockouts:
        rates, is_perturbed, environments = _knockouts(n, d, nodes, rng)
    causes, effects = graph.nonzero()
    half_saturation, steepness = rng.uniform(0.1, 0.9, (1, len(causes))), rng.uniform(1, 4, (1, len(causes)))
    weights = np.zeros((len(causes), nodes), dtype=np.float32)
    strengths, signs = rng.uniform(0.3, 1, len(causes)), rng.choice([1, 1, -1], len(causes))
    weights[np.arange(len(causes)), effects] = strengths * signs
    weights /= np.maximum(np.abs(weights).sum(axis=0, keepdims=True), 1e-9) ** rng.uniform(0.5, 1)
    basal = np.where(graph.any(axis=0), 0.05 - np.minimum(weights, 0).sum(axis=0), rng.uniform(0.4, 1, nodes))
    basal = basal[None] + is_perturbed[:, None] * rng.normal(0, rng.uniform(0.08, 0.3), (n, nodes))
    rates = rates * rng.lognormal(0, rng.uniform(0.02, 0.2), (n, nodes))
    values = np.full((n, nodes), 0.5, dtype=np.float32)
    for _ in range(min(nodes + 2, MOST_ROUNDS)):
        bound = np.power(values[:, causes] / half_saturation + 1e-4, steepness, dtype=np.float32)
        values = 0.2 * values + 0.8 * rates * np.clip(basal + bound / (1 + bound) @ weights, 0.01, 1)
    seen = values * rng.lognormal(0, rng.uniform(0.02, 0.2), values.shape)
    return np.abs(seen + rng.uniform(0.003, 0.05) * rng.normal(size=values.shape)), environments


def _knockouts(n: int, d: int, nodes: int, rng: Rng) -> tuple[Floats, Bools, Environments]:
    """Return each gene's rate of making, the rows whose basal rates are perturbed, and the environments."""
    genes = rng.permutation(d)[: max(min(rng.choice([d, d, d // 2]), n // 3), 1)]
    depths = [[0.0], [0.0, 0.5], [0.25]][rng.integers(3)]
    hit = np.tile(np.eye(nodes, dtype=bool)[genes], (len(depths), 1))
    rates = np.concatenate([np.where(hit, np.repeat(depths, len(genes))[:, None], 1), np.ones((2, nodes))])
    each = max(int(n * rng.uniform(0.3, 0.8) / len(hit)), 1)
    rest = len(hit) + (rng.random(n - each * len(hit)) < rng.choice([0, 0.65]))
    of_row = np.concatenate([np.repeat(np.arange(len(hit)), each), np.sort(rest)])
    targets = np.concatenate([hit[:, :d], [[False] * d, [True] * d]])
    is_perturbed = (of_row == len(hit) + 1) | (rng.random() < 0.25)
    return rates[of_row], is_perturbed, Environments(of_row, tuple(map(str, range(len(targets)))), targets)
