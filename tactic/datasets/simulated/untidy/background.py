"""What acts on a table from outside its graph: time, hidden factors and populations."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.signal import lfilter

from tactic.arrays import Bools, Floats
from tactic.datasets.simulated.broad import noise
from tactic.datasets.simulated.broad.noise import unit_variance

Rng = np.random.Generator
GLOBAL_FACTORS, LOCAL_FACTORS, POPULATIONS, SHARED_SPREAD = 0.6, 0.5, 0.25, 0.3
"""The chance of each kind of hidden cause, in a table of the highest untidiness."""
NOTICEABLE = 0.3
"""The size of a hidden cause's effect, in units of a node's own noise, from which it counts as one."""


@dataclass(frozen=True)
class Time:
    """This says how each row follows from the ones before it. With the defaults, rows are independent."""

    memory: float = 0.0
    """The typical number of rows for which a disturbance lasts."""
    delay: float = 0.0
    """The share of an effect that arrives after the row of its cause."""

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        """Draw the memory and the delay of a time series."""
        return cls(rng.lognormal(1.3, 1.1), rng.choice([0, rng.uniform(0, 0.4), rng.uniform(0, 0.9)]))

    def persist(self, shocks: Floats, rng: Rng) -> Floats:
        """Turn (n,) independent shocks into a series of unit variance, with a fast part and a slow one."""
        if not self.memory:
            return shocks
        fast, slow = np.exp(-1 / (self.memory * rng.lognormal([-0.3, 1.5], 0.7)))
        drift = unit_variance(lfilter([1], [1, -slow], rng.permutation(shocks)))
        return unit_variance(
            unit_variance(lfilter([1], [1, -fast], shocks)) + rng.choice([0, 0.5, 1.5]) * rng.random() * drift
        )

    def arrive(self, effect: Floats, rng: Rng) -> Floats:
        """Spread an (n,) effect over the rows that follow its cause."""
        if not self.delay:
            return effect
        late = min(self.delay * rng.uniform(0.3, 1.5), 0.95)
        return lfilter([1 - late], [1, -late], effect)


@dataclass(frozen=True, eq=False)
class Background:
    """The background holds everything that acts on a table's nodes from outside its graph."""

    time: Time
    inputs: Floats
    """(n, nodes): what the hidden causes add to each node, in units of its own noise."""
    spread: Floats
    """(n, nodes): what they multiply its noise by."""
    shared: Bools
    """(causes, nodes): the nodes on which each hidden cause has a noticeable effect."""


def draw_background(n: int, nodes: int, untidiness: float, time: Time, rng: Rng) -> Background:
    """Draw a table's hidden causes. `untidiness`, from 0 to 1, scales the chance of each kind."""
    effects, spread = [], np.ones((n, nodes))
    if rng.random() < GLOBAL_FACTORS * untidiness:
        effects += [_factor(n, nodes, time, rng) for _ in range(rng.choice([1, 1, 2, 3]))]
    if rng.random() < LOCAL_FACTORS * untidiness:
        for _ in range(rng.integers(1, 2 + nodes // 4)):
            chosen = rng.permutation(nodes) < rng.integers(2, 5)
            effects.append(_factor(n, nodes, time, rng) * chosen[None])
    if rng.random() < POPULATIONS * untidiness:
        count = rng.choice([2, 2, 3, 4, 8])
        member = rng.choice(count, n, p=rng.dirichlet(np.full(count, 3.0)))
        member = np.sort(member) if time.memory else member
        affected = rng.random((1, nodes)) < rng.choice([0.5, 1, 1])
        effects.append((rng.normal(0, rng.lognormal(0.3, 0.5), (count, nodes)) * affected)[member])
        spread *= rng.lognormal(0, rng.choice([0, 0.4]), (count, nodes))[member]
    if rng.random() < SHARED_SPREAD * untidiness:
        spread *= np.exp(rng.uniform(0.2, 0.8) * time.persist(rng.normal(size=n), rng))[:, None]
    shared = np.array([effect.std(axis=0) > NOTICEABLE for effect in effects], dtype=bool).reshape(-1, nodes)
    return Background(time, sum(effects, np.zeros((n, nodes))), spread, shared)


def _factor(n: int, nodes: int, time: Time, rng: Rng) -> Floats:
    """Draw one hidden cause's (n, nodes) effects.

    Half of the time all are positive, and they may be curved.
    """
    factor = time.persist(noise.draw_noise(noise.draw_kind(rng), n, rng), rng)
    if time.memory and rng.random() < 0.4:
        season = np.sin(np.arange(n) * 2 * np.pi * rng.uniform(1, 15) / n + rng.uniform(0, 7))
        factor = unit_variance(season + rng.uniform(0.1, 0.7) * factor)
    loadings = rng.lognormal(rng.normal(-0.15, 0.55), rng.uniform(0.1, 0.6), nodes)
    loadings *= np.where(rng.random(nodes) < rng.choice([0, 0.5]), -1, 1)
    loadings *= rng.random(nodes) < rng.choice([0.6, 1, 1])
    bends = rng.normal(0, rng.choice([0, 0.4]), nodes)
    return np.outer(factor, loadings) + np.outer(unit_variance(np.abs(factor)), bends * loadings)
