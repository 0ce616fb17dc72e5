"""The families of series that are only for reporting a frozen method. Do not study them to improve one."""

import numpy as np
from scipy.signal import lfilter
from scipy.special import expit

from tactic.arrays import Floats
from tactic.datasets.simulated.series.processes import (
    BURN_IN,
    Run,
    draw_dag,
    draw_lags,
    draw_noise,
    edge_weights,
    node_by_node,
    noisy_sum,
    step_by_step,
    with_feedback,
    with_memory,
)
from tactic.datasets.simulated.stress import Rng, standardised


def counts(d: int, n: int, rng: Rng) -> Run:
    """Overdispersed counts excite and damp each other, and each effect is spread over two steps."""
    first = draw_lags(with_feedback(draw_dag(d, rng), 0.15, rng), 1, 5, rng)
    weights = edge_weights(first, rng)
    weights = np.pad(weights, ((0, 0), (0, 0), (0, 1))) + 0.6 * np.pad(weights, ((0, 0), (0, 0), (1, 0)))
    usual, shape, drawn = rng.uniform(1, 12, d), rng.uniform(4, 20, d), np.zeros((BURN_IN + n, d))

    def respond(step: int, drive: Floats) -> Floats:
        drawn[step] = rng.poisson(2 * usual * expit(drive) * rng.gamma(shape) / shape)
        return np.log((drawn[step] + 1) / (usual + 0.5))

    step_by_step(weights, n, respond)
    return Run(drawn[BURN_IN:], weights != 0)


def regimes(d: int, n: int, rng: Rng) -> Run:
    """The whole system switches now and then between two sets of weights, and between two noise levels."""
    second = np.cumsum(rng.random(BURN_IN + n) < 1 / 60) % 2 == 1

    def respond(causes: Floats) -> Floats:
        changes = rng.uniform(-0.5, 1.5, causes.shape[1])
        inputs = noisy_sum(np.where(second[:, None], causes * changes, causes), rng)
        inputs += second * rng.uniform(0, 1.2) * draw_noise(len(causes), rng)
        return with_memory(inputs, rng.uniform(0.1, 0.8))

    lags = draw_lags(draw_dag(d, rng), 0, 6, rng)
    return Run(node_by_node(lags, n, respond), lags)


def oscillators(d: int, n: int, rng: Rng) -> Run:
    """Each column rings at a period of its own when its causes push it, and is read with an error."""

    def respond(causes: Floats) -> Floats:
        radius, angle = rng.uniform(0.6, 0.92), 2 * np.pi / rng.uniform(4, 25)
        return lfilter([1], [1, -2 * radius * np.cos(angle), radius**2], noisy_sum(causes, rng))

    lags = draw_lags(draw_dag(d, rng), 1, 8, rng)
    return Run(node_by_node(lags, n, respond) + rng.normal(size=(n, d)) * rng.uniform(0.05, 0.3, d), lags)


def gated(d: int, n: int, rng: Rng) -> Run:
    """Each cause acts only while another is high, and the noise grows with the size of the signal."""

    def respond(causes: Floats) -> Floats:
        gates = np.roll(causes, 1, axis=1) > rng.uniform(-0.7, 0.3, causes.shape[1])
        signal = standardised((causes * gates) @ rng.uniform(0.5, 1.5, causes.shape[1]))
        noise = rng.uniform(0.5, 1) * (0.6 + 0.5 * np.abs(signal)) * draw_noise(len(causes), rng)
        return with_memory(rng.choice([-1, 1]) * signal + noise, rng.uniform(0, 0.6))

    lags = draw_lags(draw_dag(d, rng), 0, 10, rng)
    return Run(node_by_node(lags, n, respond), lags)
