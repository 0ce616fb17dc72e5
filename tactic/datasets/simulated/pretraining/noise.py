"""Noise of many shapes."""

import numpy as np

from tactic.arrays import Floats
from tactic.datasets.simulated.pretraining.distribution import Rng
from tactic.errors import InputError


def draw_noise(kind: str, n: int, rng: Rng) -> Floats:
    """Draw `n` centred values with a spread of about 1. The skewed kinds lean to the right."""
    match kind:
        # Rain comes from Gaussian weather, once neighbours have shared that.
        case "gaussian" | "rain":
            return rng.normal(size=n)
        case "student":
            return 0.7 * rng.standard_t(np.exp(rng.uniform(0.2, 2.0)), n)
        case "uniform":
            raw = rng.random(n)
        case "laplace":
            raw = rng.laplace(size=n)
        case "gamma":
            raw = rng.gamma(rng.choice([1, 1, 2, 5]), size=n)
        case "gumbel":
            raw = rng.gumbel(size=n)
        case "lognormal":
            raw = rng.lognormal(0, rng.uniform(0.3, 1.0), n)
        case "mixture":
            component = rng.choice(3, n, p=rng.dirichlet(np.full(3, 2.0)))
            raw = rng.normal(0, 1.5, 3)[component] + rng.uniform(0.3, 1.2, 3)[component] * rng.normal(size=n)
        case "beta":
            low, high = np.sort(rng.uniform(0.5, 4, 2))
            raw = rng.beta(low, high, n)
        case "bursts":
            raw = (rng.random(n) < rng.uniform(0.05, 0.35)) + 0.05 * rng.normal(size=n)
        case _:
            raise InputError(f"the distribution names the unknown kind of noise {kind!r}")
    return unit_variance(raw)


def unit_variance(column: Floats) -> Floats:
    """Give an (n,) column mean 0 and variance 1. A constant becomes 0."""
    centred = column - column.mean()
    return centred / np.sqrt(centred @ centred / len(column) + 1e-24)


def soft_limit(values: Floats, limit: float) -> Floats:
    """Bend `values` so that they stay within plus and minus `limit`."""
    return limit * np.tanh(values / limit)
