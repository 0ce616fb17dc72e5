"""Systems watched over time: machines under a changing load, rivers, and quantities that drive each other."""

import numpy as np
from scipy.signal import lfilter

from tactic.arrays import Floats
from tactic.datasets.simulated.broad import mechanisms, noise
from tactic.datasets.simulated.broad.noise import shares_of_columns, sometimes, unit_variance
from tactic.datasets.simulated.domains.system import System
from tactic.datasets.simulated.untidy.background import NOTICEABLE
from tactic.datasets.simulated.untidy.graphs import draw_dag, draw_tree
from tactic.graphs.dag import topological_order
from tactic.tables.table import standardise

Rng = np.random.Generator


def monitored(nodes: int, n: int, rng: Rng) -> System:
    """Simulate the readings of a monitored system, in which effects come at once or some rows later.

    A reading may be a running total, or be held between samples.
    """
    graph, states = draw_dag(nodes, rng), np.zeros((n, nodes))
    eventful, late, totals, held = shares_of_columns((0.65, 0.7, 0.2, 0.25), rng)
    kind = rng.choice(["linear", "monotone", "products"], p=[0.55, 0.35, 0.1])
    memory, log_effect = rng.lognormal(0.7, 1), rng.normal(0.1, 0.6)
    loadings = rng.lognormal(-0.2, 0.7, nodes) * (rng.random(nodes) < rng.choice([0, 0, 0.5, 1]))
    load, values = _course(n, 3 * memory, 0.8, rng), np.zeros((n, nodes))
    for node in topological_order(graph):
        causes = np.flatnonzero(graph[:, node])
        own = _course(n, memory, eventful / 3 if len(causes) else eventful, rng) + loadings[node] * load
        if len(causes):
            lags = [int(sometimes(rng.geometric(0.6), late, rng)) for _ in causes]
            parents = np.column_stack(
                [_delayed(states[:, cause], lag) for cause, lag in zip(causes, lags, strict=True)]
            )
            weights = rng.lognormal(log_effect, 0.6, len(causes)) * rng.choice([1, 1, 1, -1], len(causes))
            signal = mechanisms.draw_signal(kind, parents, weights, 0.7, rng)
            own = own + _smoothed(signal, rng.choice([0.1, memory * rng.random()]))
        states[:, node] = reading = unit_variance(own)
        if rng.random() < 0.6 * totals:
            reading = np.cumsum(np.maximum(reading - np.quantile(reading, rng.choice([0, 0, 0.5, 0.9])), 0))
        elif rng.random() < held:
            every = rng.integers(2, 7)
            reading = reading[np.arange(n) // every * every]
        values[:, node] = reading
    return System(graph, values, shared=(loadings > NOTICEABLE)[None])


def rivers(nodes: int, n: int, rng: Rng) -> System:
    """Simulate gauges on a river.

    Rain falls alike on neighbours, drains slowly, and takes time to flow on.
    """
    graph = draw_tree(nodes, rng)
    near = np.linalg.matrix_power(np.eye(nodes) + 0.7 * (graph | graph.T), int(rng.integers(1, 5)))
    local = standardise(rng.normal(size=(n, nodes)) @ near)
    daily = local + rng.lognormal(0, 0.5) * rng.normal(size=(n, 1))
    weather = standardise(lfilter([1], [1, -rng.uniform(0, 0.6)], daily, axis=0))
    above_threshold = np.maximum(weather + 0.3 * rng.normal(size=(n, nodes)) - rng.uniform(0, 1), 0)
    rain = above_threshold ** rng.uniform(1, 2.2)
    wetness = np.exp(rng.uniform(0, 0.7) * unit_variance(_smoothed(rng.normal(size=n), 40)))
    drainage, travel, flows = rng.lognormal(0.7, 0.7), rng.lognormal(-1.2, 1), np.zeros((n, nodes))
    for node in topological_order(graph):
        runoff = rain[:, node] * wetness
        own = sum(_smoothed(runoff, drainage * rng.lognormal(slow, 0.5)) for slow in (0, 2.5)) + 0.05
        steps = travel * rng.lognormal(0, 0.6)
        upstream = _delayed(flows[:, graph[:, node]].sum(axis=1), int(steps))
        arriving = _smoothed(upstream + steps % 1 * (_delayed(upstream, 1) - upstream), steps / 2)
        flows[:, node] = arriving + own * rng.lognormal(-0.9 * graph[:, node].any(), 0.8)
    errors = standardise(lfilter([1], [1, -rng.uniform(0, 0.95)], rng.normal(size=(n, nodes)), axis=0))
    readings = flows * np.exp(rng.lognormal(-3, 0.7) * errors)
    every = np.ones((1, nodes), dtype=bool)
    return System(graph, np.log(readings) if rng.random() < 0.2 else readings, shared=every)


def _course(n: int, memory: float, eventful: float, rng: Rng) -> Floats:
    """Draw persistent noise of unit variance, with a pattern on top at the chance `eventful`."""
    shocks = noise.draw_noise(rng.choice(["gaussian", noise.draw_kind(rng)]), n, rng)
    base, time = unit_variance(_smoothed(shocks, memory * rng.lognormal(0, 0.8))), np.arange(n) / n
    if rng.random() > eventful:
        return base
    spells = np.cumsum(rng.random(n) < rng.lognormal(1.8, 1) / n)
    level_shifts = rng.normal(size=n + 1)[spells]
    on_and_off = (spells % 3 == 1) * (1 + rng.uniform(0, 0.5) * base)
    spikes = (rng.random(n) < rng.lognormal(-4, 0.8)) * rng.lognormal(0, 0.8, n)
    bursts = _smoothed(spikes, rng.lognormal(-0.5, 1))
    cycle = np.maximum(np.sin(2 * np.pi * (rng.uniform(1, 20) * time + rng.random())), rng.choice([-1, 0]))
    trend, walk = time * rng.choice([-1, 1]), np.cumsum(shocks)
    pattern = [level_shifts, on_and_off, bursts, cycle, trend, walk][rng.integers(6)]
    return unit_variance(base + rng.lognormal(0.9, 0.8) * unit_variance(pattern))


def _smoothed(series: Floats, rows: float) -> Floats:
    kept = np.exp(-1 / rows)
    return lfilter([1 - kept], [1, -kept], series - series.mean()) + series.mean()


def _delayed(series: Floats, rows: int) -> Floats:
    return series[np.maximum(np.arange(len(series)) - rows, 0)]
