"""The families of series that may be studied while improving a method."""

import numpy as np

from tactic.arrays import Floats
from tactic.datasets.simulated.series.processes import (
    Run,
    draw_dag,
    draw_lags,
    edge_weights,
    node_by_node,
    noisy_sum,
    step_by_step,
    with_feedback,
    with_memory,
)
from tactic.datasets.simulated.stress import Rng

VISITS = 20
"""The number of rows of each subject in a panel."""
PAUSE = 30
"""The steps that are skipped between two subjects, so that one tells nothing about the next."""


def autoregressive(d: int, n: int, rng: Rng) -> Run:
    """Linear causes act at once or up to three steps later, and each column follows its own past."""
    lags = draw_lags(draw_dag(d, rng), 0, 3, rng)
    values = node_by_node(lags, n, lambda causes: with_memory(noisy_sum(causes, rng), rng.uniform(0.2, 0.9)))
    return Run(values, lags)


def long_delays(d: int, n: int, rng: Rng) -> Run:
    """Causes act through a bent line after 1 to 20 steps, and no column follows its own past."""

    def respond(causes: Floats) -> Floats:
        return noisy_sum(causes + rng.uniform(-0.8, 0.8, causes.shape[1]) * np.abs(causes), rng)

    lags = draw_lags(draw_dag(d, rng), 1, 20, rng)
    return Run(node_by_node(lags, n, respond), lags)


def feedback(d: int, n: int, rng: Rng) -> Run:
    """Each column relaxes towards a saturating function of its causes, and many edges run both ways."""
    lags = draw_lags(with_feedback(draw_dag(d, rng), 0.3, rng), 1, 4, rng)
    memory, noise, state = rng.uniform(0, 0.7, d), rng.uniform(0.4, 0.9, d), np.zeros(d)

    def respond(step: int, drive: Floats) -> Floats:
        state[:] = memory * state + (1 - memory) * 1.5 * np.tanh(drive) + noise * rng.normal(size=d)
        return state

    return Run(step_by_step(edge_weights(lags, rng), n, respond), lags)


def panel(d: int, n: int, rng: Rng) -> Run:
    """Subjects follow one linear system, with lags up to 2, but each has its own level in every column."""
    lags, subjects = draw_lags(draw_dag(d, rng), 0, 2, rng), np.arange(n) // VISITS
    steps = np.arange(n) + PAUSE * subjects
    values = node_by_node(
        lags, steps[-1] + 1, lambda causes: with_memory(noisy_sum(causes, rng), rng.uniform(0, 0.6))
    )
    levels = rng.normal(size=(subjects[-1] + 1, d)) * rng.uniform(0.5, 2, d)
    return Run(values[steps] + levels[subjects], lags, subjects)
