"""Categories as effects: tables of chances, competing scores, and any one of several causes."""

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.datasets.simulated.broad.noise import unit_variance

Rng = np.random.Generator
MOST_LEVELS = 30
ROWS_PER_LEVEL = 12


def draw_level_count(n: int, rng: Rng) -> int:
    """Draw how many levels a category has, among those that `n` rows can fill."""
    many = int(rng.integers(6, MOST_LEVELS + 1))
    count = rng.choice([3, 4, 5, many], p=[0.5, 0.22, 0.13, 0.15])
    return int(min(count, max(n // ROWS_PER_LEVEL, 3)))


def as_quantity(codes: Floats, rng: Rng) -> Floats:
    """Draw what an unordered cause means to one effect: a number for each level, or one level apart."""
    count = int(codes.max()) + 1
    effects = (
        rng.normal(size=count) if rng.random() < 0.75 else 1.0 * (np.arange(count) == rng.integers(count))
    )
    return unit_variance(effects[codes.astype(int)])


def from_chances(cells: Ints, levels: int, rng: Rng) -> Floats:
    """Draw a level for each row. Each combination of causes, numbered by `cells`, has its own chances."""
    usual = rng.dirichlet(np.full(levels, rng.choice([1.0, 4.0])))
    weights = rng.gamma(
        (0.03 + usual * levels * rng.lognormal(-0.9, 0.8))[None], size=(cells.max() + 1, levels)
    )
    chances = (weights + 1e-12) / (weights + 1e-12).sum(axis=1, keepdims=True) + 0.01 / levels
    return _draw_levels(np.log(chances)[cells], rng)


def from_scores(scores: Floats, rng: Rng) -> Floats:
    """Draw a level for each row from (n, levels) `scores`, by a multinomial logit."""
    return _draw_levels(scores + rng.normal(0, rng.choice([0.2, 0.7, 1.5]), (1, scores.shape[1])), rng)


def from_any_cause(present: Floats, leak: float, rng: Rng) -> Floats:
    """Draw a yes or no by a noisy-or of the (n, causes) that are `present`. `leak` is its base rate."""
    escapes = np.log1p(-rng.uniform(0.08, 0.97, present.shape[1]))
    return 1.0 * (rng.random(len(present)) > (1 - leak) * np.exp(present @ escapes))


def cells_of(parents: Floats, rng: Rng) -> Ints:
    """Number each row's combination of the (n, p) `parents`. A quantity counts as low, middle or high."""
    cells = np.zeros(len(parents), dtype=np.int64)
    for column in parents.T:
        levels, codes = np.unique(column, return_inverse=True)
        if len(levels) > MOST_LEVELS:
            codes = np.searchsorted(np.sort(rng.uniform(0.15, 0.85, 2)) * len(levels), codes)
        cells = np.unique(cells * (MOST_LEVELS + 1) + codes, return_inverse=True)[1]
    return cells


def _draw_levels(scores: Floats, rng: Rng) -> Floats:
    return 1.0 * (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
