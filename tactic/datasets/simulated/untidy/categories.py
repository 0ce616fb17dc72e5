"""Categories as effects: tables of chances, competing scores, and any one of several causes."""

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.datasets.simulated.broad.noise import unit

Rng = np.random.Generator


def draw_level_count(n: int, rng: Rng) -> int:
    return int(
        min(rng.choice([3, 4, 5, int(rng.integers(6, 31))], p=[0.5, 0.22, 0.13, 0.15]), max(n // 12, 3))
    )


def as_quantity(codes: Floats, rng: Rng) -> Floats:
    """What an unordered cause means to one of its effects: a number for each level, or one level apart."""
    count = int(codes.max()) + 1
    effects = (
        rng.normal(size=count) if rng.random() < 0.75 else 1.0 * (np.arange(count) == rng.integers(count))
    )
    return unit(effects[codes.astype(int)])


def from_chances(cells: Ints, levels: int, rng: Rng) -> Floats:
    """Each combination of the causes' levels, numbered by `cells`, has its own chances."""
    usual = rng.dirichlet(np.full(levels, rng.choice([1.0, 4.0])))
    weights = rng.gamma(
        (0.03 + usual * levels * rng.lognormal(-0.9, 0.8))[None], size=(cells.max() + 1, levels)
    )
    chances = (weights + 1e-12) / (weights + 1e-12).sum(axis=1, keepdims=True) + 0.01 / levels
    return _likeliest(np.log(chances)[cells], rng)


def from_scores(scores: Floats, rng: Rng) -> Floats:
    """(n, levels): a multinomial logit."""
    return _likeliest(scores + rng.normal(0, rng.choice([0.2, 0.7, 1.5]), (1, scores.shape[1])), rng)


def from_any_cause(present: Floats, leak: float, rng: Rng) -> Floats:
    """(n, causes) of 0 and 1 -> (n,): each cause that is present may by itself bring the effect about."""
    escapes = np.log1p(-rng.uniform(0.08, 0.97, present.shape[1]))
    return 1.0 * (rng.random(len(present)) > (1 - leak) * np.exp(present @ escapes))


def cells_of(parents: Floats, rng: Rng) -> Ints:
    """(n, p) -> (n,): a number for each combination of levels. A quantity counts as low, middle or high."""
    cells = np.zeros(len(parents), dtype=np.int64)
    for column in parents.T:
        levels, codes = np.unique(column, return_inverse=True)
        if len(levels) > 30:
            codes = np.searchsorted(np.sort(rng.uniform(0.15, 0.85, 2)) * len(levels), codes)
        cells = np.unique(cells * 31 + codes, return_inverse=True)[1]
    return cells


def _likeliest(scores: Floats, rng: Rng) -> Floats:
    return 1.0 * (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
