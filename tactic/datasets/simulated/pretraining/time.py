"""How a simulated system moves through time: memory, delays, trends, seasons and events."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.signal import lfilter

from tactic.arrays import Bools, Floats, Ints
from tactic.datasets.simulated.pretraining.distribution import Rng, Settings
from tactic.datasets.simulated.pretraining.noise import unit_variance

LONGEST_LAG = 22
"""In rows."""
USUAL_PERIODS = (4, 7, 12, 24)


@dataclass(frozen=True, eq=False)
class Clock:
    """A clock counts the steps of a simulation, of which each row of the table takes one or several.

    Subjects follow each other, in runs of one length. Without `settings.serial`, steps are independent.
    """

    settings: Settings
    rows: int

    @cached_property
    def per_row(self) -> int:
        """The steps that a row takes."""
        return self.settings.steps_per_row if self.settings.serial else 1

    @cached_property
    def run(self) -> int:
        """The steps of one subject."""
        return self.per_row * (
            int(np.clip(self.settings.run, 2, self.rows // 2)) if self.settings.run else self.rows
        )

    @cached_property
    def steps(self) -> int:
        """The steps of all the subjects."""
        return self.rows * self.per_row

    @cached_property
    def subjects(self) -> Ints:
        """The subject of each step."""
        return np.arange(self.steps) // self.run

    def persist(self, shocks: Floats, rng: Rng, events: float = 0) -> Floats:
        """Turn independent shocks into a series of unit variance. It has events of its own at that chance."""
        if not self.settings.serial:
            return shocks
        series, memory = shocks, self.settings.memory * self.per_row
        if memory:
            fast, slow = memory * rng.lognormal([-0.3, 1.5], 0.7)
            drift = unit_variance(smoothed(rng.permutation(shocks), slow))
            series = (
                unit_variance(smoothed(shocks, fast)) + rng.choice([0, 0, 0.5, 1.5]) * rng.random() * drift
            )
        if rng.random() < events:
            series = unit_variance(series) + rng.lognormal(0.9, 0.8) * unit_variance(
                self._events(series, rng)
            )
        if rng.random() < self.settings.walks:
            series = np.cumsum(shocks + rng.choice([0, 0.1]) * rng.normal())
        return unit_variance(series)

    def inert(self, series: Floats, rng: Rng) -> Floats:
        """Let a node keep some of its last state. A few such nodes swing."""
        if not (self.settings.serial and self.settings.inertia):
            return series
        steps = self.settings.inertia * self.per_row * rng.lognormal(0, 0.6)
        if rng.random() > 0.1:
            return smoothed(series, steps)
        kept, angle = np.exp(-1 / steps), rng.uniform(0.2, 2) / self.per_row
        return _filtered(series, [1, -2 * kept * np.cos(angle), kept**2], steps)

    def draw_lags(self, graph: Bools, rng: Rng) -> Ints:
        """Draw the delay of each edge of `graph`, in steps."""
        if not self.settings.serial:
            return np.zeros(graph.shape, dtype=int)
        mean = max(self.settings.lag * self.per_row, 1)
        size = None if self.settings.same_lag else graph.shape
        lags = rng.geometric(1 / mean, size) if rng.random() < 0.5 else rng.integers(1, round(2 * mean), size)
        longest = max(min(LONGEST_LAG * self.per_row, self.run // 5), 1)
        return np.minimum(lags, longest) * (graph & (rng.random(graph.shape) < self.settings.delayed))

    def arriving(self, cause: Floats, lag: int, rng: Rng) -> Floats:
        """Return a cause as one of its effects feels it: late, perhaps twice, and spread over some steps."""
        if not self.settings.serial:
            return cause
        felt = delayed(cause, lag)
        if lag and rng.random() < self.settings.echoes:
            echo = delayed(felt, int(rng.integers(1, 4)) * self.per_row)
            felt = felt + rng.uniform(-0.6, 0.9) * (echo - echo.mean())
        if self.settings.smoothing:
            felt = smoothed(felt, self.settings.smoothing * self.per_row * rng.lognormal(0, 0.6))
        return felt

    def outside_effects(self, nodes: int, rng: Rng) -> Floats:
        """Draw what the trend, the season and the subjects add to each node, as (steps, nodes)."""
        effects, settings = np.zeros((self.steps, nodes)), self.settings
        time = np.arange(self.steps) % self.run

        def loadings() -> Floats:
            signs = np.where(rng.random(nodes) < rng.choice([0, 0.5]), -1, 1)
            return rng.lognormal(0, 0.5, nodes) * signs * (rng.random(nodes) < rng.choice([0.6, 1, 1]))

        if settings.serial and settings.trend:
            growth = rng.choice([0.01, 0.01, rng.normal(0, 2)])
            effects += settings.trend * np.outer(unit_variance(np.exp(growth * time / self.run)), loadings())
        if settings.serial and settings.season:
            period = rng.choice([rng.choice(USUAL_PERIODS) * self.per_row, self.run / rng.uniform(0.8, 15)])
            phases = rng.uniform(0, 7) + rng.choice([0, 0.5, 7]) * rng.random(nodes)
            waves = np.sin(2 * np.pi * time[:, None] / period + phases[None])
            waves = [waves, waves, np.maximum(waves, 0) * 2, np.tanh(5 * waves)][rng.integers(4)]
            effects += 1.4 * settings.season * waves * loadings()[None]
        if settings.run and settings.offsets:
            count = self.subjects[-1] + 1
            shared = rng.choice([0, 1]) * np.outer(rng.normal(size=count), loadings())
            effects += settings.offsets * (rng.normal(size=(count, nodes)) + shared)[self.subjects]
        return effects

    def _events(self, series: Floats, rng: Rng) -> Floats:
        """Draw shifts of level, spells of activity, bursts, a cycle, a trend or a drift."""
        steps, position = self.steps, np.arange(self.steps) / self.steps
        spells = np.cumsum(rng.random(steps) < rng.lognormal(1.8, 1) / steps)
        match rng.integers(6):
            case 0:
                return rng.normal(size=spells[-1] + 1)[spells]
            case 1:
                return (spells % 3 == 1) * (1 + rng.uniform(0, 0.5) * unit_variance(series))
            case 2:
                spikes = (rng.random(steps) < rng.lognormal(-4, 0.8)) * rng.lognormal(0, 0.8, steps)
                return smoothed(spikes, rng.lognormal(-0.5, 1) * self.per_row)
            case 3:
                wave = np.sin(2 * np.pi * (rng.uniform(1, 20) * position + rng.random()))
                return np.maximum(wave, rng.choice([-1, 0]))
            case 4:
                return position * rng.choice([-1, 1])
        return np.cumsum(rng.normal(size=steps))


def delayed(series: Floats, steps: int) -> Floats:
    """Return `series` as it stood `steps` earlier. Before its start, it mirrors itself."""
    return series[np.abs(np.arange(len(series)) - steps) % len(series)]


def smoothed(series: Floats, steps: float) -> Floats:
    """Spread each value of `series` over about `steps` later ones, exponentially."""
    return _filtered(series, [1, -np.exp(-1 / steps)], steps)


def _filtered(series: Floats, recursion: list[float], steps: float) -> Floats:
    """Run a recursion over `series`, after a warm-up on its mirror image, so that its start tells nothing."""
    warm_up = series[int(5 * steps) + 1 : 0 : -1]
    level = warm_up.mean()
    return level + lfilter([sum(recursion)], recursion, np.append(warm_up, series) - level)[len(warm_up) :]
