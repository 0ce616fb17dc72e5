"""Noise of many shapes."""

import numpy as np

from tactic.arrays import Floats

KINDS = ("gaussian", "uniform", "laplace", "student", "gamma", "gumbel", "lognormal", "mixture", "beta")
SHARES = (0.33, 0.11, 0.09, 0.11, 0.09, 0.05, 0.06, 0.09, 0.07)


def draw_kind(rng: np.random.Generator) -> str:
    return KINDS[np.searchsorted(np.cumsum(SHARES), rng.random())]


def draw_noise(kind: str, n: int, rng: np.random.Generator) -> Floats:
    """(n,), centred, of spread about 1. Skewed kinds lean to the right."""
    match kind:
        case "gaussian":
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
        case _:
            low, high = np.sort(rng.uniform(0.5, 4, 2))
            raw = rng.beta(low, high, n)
    return unit(raw)


def unit(column: Floats) -> Floats:
    """Mean 0 and variance 1, or all 0 for a constant."""
    centred = column - column.mean()
    return centred / np.sqrt(centred @ centred / len(column) + 1e-24)
