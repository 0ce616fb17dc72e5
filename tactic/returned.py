"""Check what a user's own part returns, so that a mistake is reported with the part's name."""

from typing import Any

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.errors import InputError

ROUNDING = 1e-6


def is_plugin(part: Any) -> bool:
    """Return whether `part` was defined outside TACTIC."""
    return not _definition(part).__module__.startswith("tactic.")


def fault(part: Any, what: str) -> InputError:
    """Make the error which says that `part` returned `what`."""
    definition = _definition(part)
    return InputError(f"{definition.__module__}.{definition.__qualname__} returned {what}")


def numbers(part: Any, what: str, value: Any, shape: tuple[int, ...] | None = None) -> Floats:
    """Return `value` as finite floats, or blame `part`. `what` is a plural noun, such as "scores"."""
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind not in "biuf":
        raise fault(part, f"{what} that are no array of numbers, but a {type(value).__name__}")
    if shape is not None and array.shape != shape:
        raise fault(part, f"{what} of shape {array.shape}, not {shape}")
    if not np.isfinite(array).all():
        raise fault(part, f"{what} that are not finite")
    return array.astype(np.float64, copy=False)


def probabilities(part: Any, what: str, value: Any, d: int) -> Floats:
    """Return `value` as (d, d) numbers from 0 to 1, or blame `part`."""
    array = numbers(part, what, value, (d, d))
    if array.min() < -ROUNDING or array.max() > 1 + ROUNDING:
        raise fault(part, f"{what} from {array.min():g} to {array.max():g}, not in [0, 1]")
    return array.clip(0, 1)


def edges(part: Any, what: str, value: Any, d: int) -> Bools:
    """Return `value` as a (d, d) boolean matrix, or blame `part` if it holds anything but 0 and 1."""
    array = numbers(part, what, value, (d, d))
    if not np.isin(array, (0, 1)).all():
        raise fault(part, f"{what} that are neither 0 nor 1")
    return array.astype(bool)


def _definition(part: Any) -> Any:
    return part if hasattr(part, "__qualname__") else type(part)
