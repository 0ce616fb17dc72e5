"""What linear equations with lags do, step by step, when some of their variables are moved and held there."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tactic.arrays import Bools, Floats

_LARGEST = 1e12
_CONVERGING = 0.95
"""A path settles if its distance from the end shrinks to this share in half of the steps that are run."""


@dataclass(frozen=True, eq=False)
class Paths:
    """The change in one variable under each draw of the equations."""

    steps: Floats
    """(draws, steps), from the step in which the change is made."""
    end: Floats
    """(draws,): the value at which the equations are at rest, or the last step's if they never get there."""
    settles: Bools
    """(draws,)."""

    @classmethod
    def of(cls, weights: Floats, change: Floats, watched: int, steps: int) -> Self:
        """Run the (draws, target, source, lags) `weights`, and add the (m,) `change` at every step.

        A variable that is held at its change has no weights, so no feedback reaches it.
        """
        draws, m, _, lags = weights.shape
        at_once = np.linalg.inv(np.eye(m) - weights[..., 0])
        push = at_once @ change
        carried = at_once @ weights[..., :0:-1].transpose(0, 1, 3, 2).reshape(draws, m, -1)
        history = np.zeros((draws, lags - 1 + steps, m))
        for step in range(steps):
            moved = push + (carried @ history[:, step : step + lags - 1].reshape(draws, -1, 1))[:, :, 0]
            history[:, step + lags - 1] = moved.clip(-_LARGEST, _LARGEST)
        path = history[:, lags - 1 :, watched]
        # The slight damping gives a random walk a huge resting value in place of none.
        at_rest = (np.linalg.inv((1 + 1e-10) * np.eye(m) - weights.sum(axis=3)) @ change)[:, watched]
        quarters = np.array_split(np.abs(path - at_rest[:, None]), 4, axis=1)
        settles = quarters[3].max(axis=1) < _CONVERGING * quarters[1].max(axis=1) + 1e-6
        return cls(path, np.where(settles, at_rest, path[:, -1]), settles)
