"""Noise of many shapes."""

import numpy as np

from tactic.arrays import Floats

KINDS = {
    "gaussian": 0.33,
    "uniform": 0.11,
    "laplace": 0.09,
    "student": 0.11,
    "gamma": 0.09,
    "gumbel": 0.05,
    "lognormal": 0.06,
    "mixture": 0.09,
    "beta": 0.07,
}
"""How often each kind of noise is drawn."""


def draw_kind(rng: np.random.Generator) -> str:
    """Draw one of the `KINDS` of noise."""
    return list(KINDS)[np.searchsorted(np.cumsum(list(KINDS.values())), rng.random())]


def draw_noise(kind: str, n: int, rng: np.random.Generator) -> Floats:
    """Draw `n` centred values with a spread of about 1. The skewed kinds lean to the right."""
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
    return unit_variance(raw)


def sometimes(value: float, chance: float, rng: np.random.Generator) -> float:
    """Return `value` with the given chance, and otherwise 0. It switches a feature of a table on or off."""
    return value if rng.random() < chance else 0.0


def shares_of_columns(chances: tuple[float, ...], rng: np.random.Generator) -> Floats:
    """Switch on each of a table's features with its chance, and return a uniform share for it, or 0."""
    shares = rng.random(len(chances))
    return np.where(rng.random(len(chances)) < chances, shares, 0)


def unit_variance(column: Floats) -> Floats:
    """Give an (n,) column mean 0 and variance 1. A constant becomes 0."""
    centred = column - column.mean()
    return centred / np.sqrt(centred @ centred / len(column) + 1e-24)
