"""How far each cell may be from the value that it was rounded from."""

import numpy as np

from tactic.arrays import Floats

_JUDGED_ROWS = 300
_COARSEST = 0.3
"""A column whose step is more than this share of its deviation holds counts or grades, which are exact."""


def rounding_errors(values: Floats) -> Floats:
    """Bound the error of each of the (n, d) cells. Counts and grades have none."""
    half_steps = resolution(values) / 2
    exact = np.fmin.reduce(half_steps) > _COARSEST / 2 * np.nanstd(values, axis=0)
    return np.where(exact, 1e-14 * np.abs(values), half_steps)


def resolution(values: Floats) -> Floats:
    """Return each cell's step to its neighbouring values, by its column's decimals or significant digits."""
    judged = np.nan_to_num(values[:: 1 + len(values) // _JUDGED_ROWS]).clip(-1e38, 1e38)
    steps = _common_step(judged, 10.0 ** np.arange(-9, 7))
    relative_steps = _common_step(judged / _leading_unit(judged), 10.0 ** np.arange(-8, -1))
    single_precision = (judged.astype(np.float32) == judged).all(axis=0) & (steps < 1)
    floating = np.where(single_precision, 4e-7, 2e-14) * np.abs(values)
    return np.maximum(steps, relative_steps * _leading_unit(values)) + floating


def _common_step(values: Floats, steps: Floats) -> Floats:
    """Return for each column the largest of the ascending `steps` that divides all its cells, or else 0."""
    found = np.zeros(values.shape[1])
    for step in steps:
        multiples = np.abs(values / step)
        # The tolerance allows for a decimal that was stored in single precision.
        tolerance = np.minimum(1e-9 + 2e-7 * multiples, 0.02)
        whole = np.abs(multiples - multiples.round()) <= tolerance
        found[whole.all(axis=0) & (multiples.max(axis=0) > 0.5) & (multiples.max(axis=0) < 1e14)] = step
    return found


def _leading_unit(values: Floats) -> Floats:
    """Return the power of ten of each cell's first digit."""
    return 10.0 ** np.floor(np.log10(np.maximum(np.abs(values), 1e-300)))
