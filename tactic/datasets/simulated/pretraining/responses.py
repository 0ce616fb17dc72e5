"""The forms in which a node's continuous tendency shows: as a yes or no, a grade, a count or an amount."""

import numpy as np
from scipy.special import expit

from tactic.arrays import Floats
from tactic.datasets.simulated.pretraining.distribution import Rng
from tactic.datasets.simulated.pretraining.noise import soft_limit
from tactic.errors import InputError


def respond(form: str, z: Floats, levels: int, rng: Rng) -> Floats:
    """Give the standardised (n,) tendency `z` this `form`. A category has this many `levels`."""
    match form:
        case "quantity":
            return z
        case "yes_no" | "flag":
            return 1.0 * (z > np.clip(rng.normal(0.2, 0.8), -1.7, 1.7))
        case "grade" | "unordered":
            return 1.0 * np.searchsorted(np.sort(rng.uniform(-1.6, 1.6, levels - 1)), z)
        case "count":
            return 1.0 * rng.poisson(np.exp(soft_limit(z * rng.uniform(0.4, 1.2), 3) + rng.uniform(-1, 3)))
        case "short_scale":
            answer = np.round(rng.uniform(0.7, 1.8) * z + rng.normal(2.3, 0.8))
            return np.clip(answer, 0, rng.choice([3, 4, 6]))
        case "bounded_score":
            share = expit(rng.uniform(0.7, 2) * z + rng.normal(0, 0.8))
            return np.round(share * rng.choice([10, 20, 60, 100]))
        case "amount":
            return np.round(_amount(z, rng) / rng.lognormal(-2.5, 0.8))
        case "often_none":
            return _often_none(z, rng)
    raise InputError(f"the distribution names the unknown response {form!r}")


def _amount(z: Floats, rng: Rng) -> Floats:
    return np.exp(rng.uniform(0.2, 1.1) * soft_limit(z, 4))


def _often_none(z: Floats, rng: Rng) -> Floats:
    """Return an amount such as earnings, costs or days of absence, which many rows lack altogether.

    Either the small amounts are none, or whether there is any is a matter of its own.
    """
    amount, share = _amount(z, rng), rng.uniform(0.1, 0.8)
    if rng.random() < 0.5:
        return np.round(np.maximum(amount - np.quantile(amount, share), 0) * rng.choice([10, 1000]))
    takes_part = z + rng.uniform(0.3, 1.5) * rng.normal(size=len(z))
    return amount * (takes_part > np.quantile(takes_part, share))
