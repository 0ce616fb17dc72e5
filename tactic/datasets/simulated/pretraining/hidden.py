"""What acts on a system from outside its graph: hidden factors, local causes and mixed populations."""

from dataclasses import dataclass

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.datasets.simulated.pretraining.distribution import Rng, Settings
from tactic.datasets.simulated.pretraining.noise import draw_noise, unit_variance
from tactic.datasets.simulated.pretraining.time import Clock, delayed, smoothed
from tactic.tables.table import standardise

NOTICEABLE = 0.3
"""The size of a hidden cause's effect, in units of a node's own noise, from which it counts as one."""
FACTOR_SHAPES = ("gaussian", "gaussian", "uniform", "laplace", "gamma", "student", "lognormal", "mixture")


@dataclass(frozen=True, eq=False)
class Background:
    """The background holds everything that acts on a system's nodes from outside its graph."""

    inputs: Floats
    """(steps, nodes): what is added to each node, in units of its own noise."""
    spread: Floats
    """(steps, nodes): what its noise is multiplied by."""
    shared: Bools
    """(causes, nodes): the nodes on which each hidden cause has a noticeable effect."""


def draw_background(
    graph: Bools, designed: Bools, randomised: Bools, settings: Settings, clock: Clock, rng: Rng
) -> Background:
    """Draw hidden causes as the section `hidden` says.

    None acts on the nodes that are `randomised`, and only the experimenter's plan on the `designed` ones.
    """
    steps, nodes = clock.steps, len(graph)
    trait_of = rng.integers(settings.traits + 1, size=nodes)
    reached = [rng.random(nodes) < rng.choice([0.6, 1, 1]) for _ in range(settings.factors)]
    reached += [trait_of == trait for trait in range(settings.traits)]
    reached += [
        rng.permutation(nodes) < rng.choice([2, 2, 3, 4]) for _ in range(int(np.ceil(settings.local * nodes)))
    ]
    effects = [_cause(members, settings.factor_strength, clock, rng) for members in reached]
    spread = np.ones((steps, nodes))
    if count := settings.populations:
        member = rng.choice(count, steps, p=rng.dirichlet(np.full(count, rng.choice([1.5, 3.0]))))
        member = np.sort(member) if clock.settings.serial else member
        affected = rng.random((1, nodes)) < rng.choice([0.5, 1, 1])
        effects.append((rng.normal(0, settings.population_gap, (count, nodes)) * affected)[member])
        spread *= rng.lognormal(0, rng.choice([0, 0.4]), (count, nodes))[member]
    if settings.neighbourly:
        near = np.linalg.matrix_power(np.eye(nodes) + 0.6 * (graph | graph.T), int(rng.integers(1, 5)))
        own = np.column_stack([clock.persist(rng.normal(size=steps), rng) for _ in graph])
        effects.append(settings.neighbourly * standardise(own @ near))
    if settings.shared_spread:
        spread *= np.exp(settings.shared_spread * clock.persist(rng.normal(size=steps), rng))[:, None]
    exposed = ~(designed | randomised)[None]
    effects = [effect * exposed for effect in effects]
    if settings.plan:
        effects.append(_cause(designed & ~randomised & (rng.random(nodes) < 0.7), settings.plan, clock, rng))
    shared = np.array([effect.std(axis=0) > NOTICEABLE for effect in effects], dtype=bool).reshape(-1, nodes)
    return Background(sum(effects, clock.outside_effects(nodes, rng) * exposed), spread, shared)


def _cause(members: Bools, strength: float, clock: Clock, rng: Rng) -> Floats:
    """Draw one hidden cause's (steps, nodes) effects on its `members`.

    Half of the time all are positive. They may be curved, and in a series some may come later than others.
    """
    nodes, shape = len(members), FACTOR_SHAPES[rng.integers(len(FACTOR_SHAPES))]
    cause = clock.persist(draw_noise(shape, clock.steps, rng), rng, clock.settings.events)
    loadings = strength * rng.lognormal(rng.normal(0, 0.2), rng.uniform(0.1, 0.6), nodes) * members
    loadings *= np.where(rng.random(nodes) < rng.choice([0, 0.5]), -1, 1)
    bends = rng.normal(0, rng.choice([0, 0.4]), nodes)
    effects = np.outer(cause, loadings) + np.outer(unit_variance(np.abs(cause)), bends * loadings)
    if clock.settings.serial and rng.random() < 0.4:
        for effect in effects.T:
            late = delayed(
                effect, int(rng.random() < clock.settings.delayed) * int(rng.integers(3 * clock.per_row))
            )
            effect[:] = smoothed(late, rng.lognormal(-0.7, 0.8) * clock.per_row)
    return effects
