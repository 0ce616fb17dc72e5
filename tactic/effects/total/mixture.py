"""Estimates under many graphs, joined into one estimate and interval."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr

from tactic.arrays import Bools, Floats
from tactic.effects.total.regression import Estimates

TAIL = 0.025
_LEAST_GAIN = 0.15
"""A further full fit must bring the draws this many standard errors nearer to a fitted one, on average."""


class Interval(NamedTuple):
    """An estimate with its 95% interval."""

    estimate: float
    low: float
    high: float

    @property
    def width(self) -> float:
        """The length of the interval."""
        return self.high - self.low


def estimates_of_draws(
    adjusted: Bools,
    typical: int,
    fitted: Estimates,
    quick_fit: Callable[[Bools], Estimates],
    full_fit: Callable[[Bools], Estimates],
    most_fits: int,
) -> Estimates:
    """Return (draws, values) estimates for the (draws, d) `adjusted` columns, with few full fits.

    Every distinct set gets a quick fit. The draw `typical` is `fitted` in full, and so are a few others whose
    quick fits are far from it. Each draw takes the nearest full fit, moved by the difference of quick fits.
    """
    sets, of_draw, counts = np.unique(adjusted, axis=0, return_inverse=True, return_counts=True)
    values, errors = np.transpose([quick_fit(columns) for columns in sets], (1, 0, 2))
    errors = np.maximum(errors, 1e-9)
    distances = np.abs(values[:, None, 0] - values[None, :, 0]) / np.minimum.outer(errors[:, 0], errors[:, 0])
    distances = np.minimum(distances, 4)
    full = {int(of_draw[typical]): fitted}
    while len(full) < most_fits:
        gains = np.maximum(distances[list(full)].min(axis=0) - distances, 0) @ counts / counts.sum()
        if gains.max() < _LEAST_GAIN:
            break
        full[int(gains.argmax())] = full_fit(sets[gains.argmax()])
    anchors = np.array(list(full))
    nearest = np.abs(values[:, None, 0] - values[None, anchors, 0]).argmin(axis=1)
    full_values, full_errors = np.transpose(list(full.values()), (1, 0, 2))[:, nearest]
    moved = full_values + values - values[anchors[nearest]]
    return Estimates(moved[of_draw], (full_errors * errors / errors[anchors[nearest]])[of_draw])


def mixture_interval(values: Floats, errors: Floats, chance: float = 1.0) -> Interval:
    """Summarise an effect that is 0 with probability 1 - `chance`, and else normal around one of `values`."""
    errors = np.maximum(errors, 1e-12)

    def lower_end(values: Floats) -> float:
        def below(point: float) -> float:
            return chance * float(ndtr((point - values) / errors).mean())

        tail = TAIL if below(0) > TAIL else TAIL - (1 - chance)
        if below(0) <= TAIL and tail <= below(0):
            return 0.0
        ends = (values - 9 * errors).min(), (values + 9 * errors).max()
        return float(brentq(lambda point: below(point) - tail, *ends, xtol=1e-9))

    # Adding 0 turns a negative zero into a plain one.
    return Interval(chance * float(values.mean()) + 0.0, lower_end(values), -lower_end(-values) + 0.0)
