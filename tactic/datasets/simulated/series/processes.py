"""The pieces from which the families of series are made."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.signal import lfilter

from tactic.arrays import Bools, Floats, Ints
from tactic.datasets.simulated.noise import Gaussian, Laplace, Noise, Uniform
from tactic.datasets.simulated.stress import Rng, signed_weights, standardised
from tactic.graphs.dag import topological_order
from tactic.graphs.random import ErdosRenyi, ScaleFree

EDGES_PER_NODE = 2
BURN_IN = 100
"""This many steps are simulated before the first row, so that the start leaves no trace."""


@dataclass(frozen=True, eq=False)
class Run:
    """A run holds simulated rows in order of time, with the lags of the edges behind them."""

    values: Floats
    lags: Bools
    """(d, d, longest lag + 1): the delays at which each edge acts."""
    subjects: Ints | None = None


def draw_dag(d: int, rng: Rng) -> Bools:
    """Draw an Erdős-Rényi or a scale-free DAG."""
    return (ErdosRenyi if rng.random() < 0.5 else ScaleFree)(EDGES_PER_NODE)(d, rng)


def draw_lags(graph: Bools, shortest: int, longest: int, rng: Rng) -> Bools:
    """Give each edge of `graph` one lag from `shortest` to `longest`."""
    lags = rng.integers(shortest, longest + 1, graph.shape)
    return graph[..., None] & (lags[..., None] == np.arange(longest + 1))


def draw_noise(n: int, rng: Rng) -> Floats:
    """Draw `n` Gaussian, uniform or Laplace values, with variance 1."""
    kinds: list[Noise] = [Gaussian(), Uniform(), Laplace()]
    return standardised(kinds[rng.integers(3)](n, rng))


def noisy_sum(terms: Floats, rng: Rng) -> Floats:
    """Add noise to a weighted sum of the (n, p) `terms`. Without terms, the result is noise alone."""
    n, count = terms.shape
    return standardised(terms @ signed_weights(count, rng)) + rng.uniform(0.7, 1.5) * draw_noise(n, rng)


def with_memory(inputs: Floats, memory: float) -> Floats:
    """Let each value keep the share `memory` of the value before it."""
    return lfilter([1], [1, -memory], inputs)


def node_by_node(lags: Bools, n: int, respond: Callable[[Floats], Floats]) -> Floats:
    """Simulate `n` steps on a graph without cycles, one whole standardised column after another.

    `respond` maps a node's (steps, p) causes, each already delayed by its lag, to the node's values.
    """
    values = np.zeros((BURN_IN + n, len(lags)))
    for node in topological_order(np.asarray(lags.any(axis=-1))):
        causes, delays = np.nonzero(lags[:, node])
        earlier = np.maximum(np.arange(len(values))[:, None] - delays, 0)
        values[:, node] = standardised(respond(values[earlier, causes]))
    return values[BURN_IN:]


def step_by_step(weights: Floats, n: int, respond: Callable[[int, Floats], Floats]) -> Floats:
    """Simulate `n` steps of a system that may feed back, with (d, d, lags + 1) `weights` that skip lag 0.

    `respond` maps the step's number, and each node's weighted sum of the past, to the step's values.
    """
    d, _, window = weights.shape
    values = np.zeros((BURN_IN + n, d))
    for step in range(window, len(values)):
        recent = values[step - np.arange(window)]
        values[step] = respond(step, np.einsum("li,ijl->j", recent, weights))
    return values[BURN_IN:]


def with_feedback(dag: Bools, share: float, rng: Rng) -> Bools:
    """Let about a `share` of the edges run both ways."""
    return dag | (dag & (rng.random(dag.shape) < share)).T


def edge_weights(lags: Bools, rng: Rng) -> Floats:
    """Give each lag of each edge a signed weight, which is smaller where a node has more causes."""
    weights = lags * signed_weights(lags.size, rng).reshape(lags.shape)
    return weights / np.sqrt(np.maximum(lags.sum(axis=(0, 2), keepdims=True), 1))
