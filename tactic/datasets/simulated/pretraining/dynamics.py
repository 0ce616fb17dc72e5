"""Systems with delayed feedback. Their nodes cannot be made in turn, so they are stepped in time."""

from collections.abc import Callable

import numpy as np

from tactic.arrays import Floats
from tactic.datasets.simulated.pretraining.distribution import Rng, pick
from tactic.datasets.simulated.pretraining.system import System

WARM_UP = 60
"""The steps before the first row, unless runs are to show how they start."""
LARGEST = 1e3


def step_through(system: System, rng: Rng) -> Floats:
    """Return the (steps, nodes) values of a system whose edges are all delayed. All runs move together."""
    clock, settings, nodes = system.clock, system.settings, len(system.graph)
    runs, per_row = clock.subjects[-1] + 1, clock.per_row
    inertia = clock.settings.inertia * per_row * rng.lognormal(0, 0.5, nodes)
    kept = np.exp(-1 / np.maximum(inertia, 1e-3))
    noise = np.column_stack([system.draw_noise(node, rng) for node in range(nodes)])
    # Noise is scaled so that a node without causes has the variance `size`, however inert it is.
    inputs = (
        settings.noise.size * np.sqrt(1 - kept**2)[None] * noise + (1 - kept)[None] * system.background.inputs
    )
    inputs = np.resize(inputs, (runs, clock.run, nodes)).transpose(1, 2, 0)
    warm_up = WARM_UP * per_row if runs == 1 else 0
    inputs = np.concatenate([inputs[rng.integers(clock.run, size=warm_up)], inputs])

    stirred = "stirring" in settings.mechanisms.curves
    push = (_stirring if stirred else _pushing)(system, kept, rng)
    longest = max(system.lags.max(), 1)
    states = np.empty((longest + len(inputs), nodes, runs))
    states[:longest] = (clock.settings.start or 1) * rng.normal(size=(1, nodes, runs))
    for step, added in enumerate(inputs, longest):
        states[step] = push(states[step - longest : step]) + added
    return states[-clock.run :].transpose(2, 0, 1).reshape(-1, nodes)[: clock.steps].clip(-LARGEST, LARGEST)


def _pushing(system: System, kept: Floats, rng: Rng) -> Callable[[Floats], Floats]:
    """Return the step of a system in which each cause pushes its effect through a bounded curve.

    The step maps the last (lags, nodes, runs) states to the next (nodes, runs), before noise.
    """
    settings, (causes, effects) = system.settings.mechanisms, system.graph.nonzero()
    weights = settings.weight * system.draw_weights(rng)
    steady = np.abs(np.linalg.eigvals(weights * np.sqrt(1 + kept)[None])).max()
    weights = weights / max(steady / rng.uniform(0.6, 1.1), 1) * np.sqrt((1 - kept) * (1 - kept**2))[None]
    onto = np.eye(len(kept))[:, effects] * weights[causes, effects][None]
    ago, count = -system.lags[causes, effects], len(causes)

    kinds = np.array([pick(settings.curves, rng) for _ in kept])[effects, None]
    bend = max(settings.bend, 0.1) * rng.lognormal(0, 0.3, (count, 1))
    shift = rng.normal(0, 0.5, (count, 1)) * np.minimum(bend, 1)
    even = np.where(kinds == "additive", rng.normal(0, 1, (count, 1)), 0)
    crossed = np.where(kinds == "products", rng.normal(0, 1, (count, 1)), 0)
    partner = np.array([rng.choice(np.flatnonzero(effects == effect)) for effect in effects], dtype=int)
    is_linear, own = not (even.any() or crossed.any()), kept[:, None]

    def step(last: Floats) -> Floats:
        cause = last[ago, causes]
        felt = np.tanh(bend * cause + shift) / bend
        if not is_linear:
            felt = felt * (1 + crossed * np.tanh(cause[partner])) + even * np.cos(1.5 * cause)
        return own * last[-1] + onto @ felt

    return step


def _stirring(system: System, kept: Floats, rng: Rng) -> Callable[[Floats], Floats]:
    """Return the step of a driven flow, in which an effect is the product of two causes.

    Such products only move energy between the nodes of a real flow, so each step is scaled to add none.
    """
    causes, effects = system.graph.nonzero()
    weights = system.settings.mechanisms.weight * system.draw_weights(rng)
    weights = np.where(np.triu(system.graph & system.graph.T), -weights.T, weights)
    onto = np.eye(len(kept))[:, effects] * weights[causes, effects][None] * (1 - kept.mean())
    rivals = (
        np.flatnonzero((effects == effect) & (causes != cause))
        for cause, effect in zip(causes, effects, strict=True)
    )
    # A node with only one cause is pushed by that alone: the last row of the states below is all ones.
    partner = np.array([causes[rng.choice(others)] if len(others) else -1 for others in rivals], dtype=int)
    own, drive = (
        kept[:, None],
        (1 - kept[:, None]) * rng.uniform(2, 4) * rng.lognormal(0, 0.2, (len(kept), 1)),
    )

    def step(last: Floats) -> Floats:
        state = last[-1]
        moved = state + onto @ (state[causes] * np.append(state, np.ones_like(state[:1]), axis=0)[partner])
        return own * moved * np.sqrt((state**2).sum(axis=0) / (moved**2).sum(axis=0)) + drive

    return step
