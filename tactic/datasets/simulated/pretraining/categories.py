"""Categories as causes, and as effects of tables of chances, rules, competing scores or any one cause."""

import numpy as np

from tactic.arrays import Floats, Ints
from tactic.datasets.simulated.pretraining.noise import unit_variance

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
    count = present.shape[1]
    # An effect of few causes may follow them so closely that it can be mistaken for them.
    follows_closely = rng.random() < (0.55 if count < 3 else 0.15)
    escapes = np.log1p(-0.995 * (rng.beta(5, 1.2, count) if follows_closely else rng.beta(1.4, 2.2, count)))
    return 1.0 * (rng.random(len(present)) > (1 - leak) * np.exp(present @ escapes))


def from_rule(parents: Floats, levels: int, rng: Rng) -> Floats:
    """Draw a grade that follows the worst, the best or the mean of its causes', with a few exceptions."""
    n, grades = len(parents), (parents - parents.min(axis=0)[None]) / (np.ptp(parents, axis=0)[None] + 1e-9)
    grades = np.where(rng.random((1, grades.shape[1])) < 0.25, 1 - grades, grades)
    combined = [grades.max(axis=1), grades.min(axis=1), grades.mean(axis=1)][rng.integers(3)]
    ruled = np.round(combined * (levels - 1) + rng.choice([0.01, 0.25, 0.6]) * rng.normal(size=n))
    exceptions = rng.choice(levels, n, p=rng.dirichlet(np.ones(levels)))
    return np.where(rng.random(n) < rng.lognormal(-2.6, 0.9), exceptions, ruled.clip(0, levels - 1))


def by_cell(quantities: Floats, cells: Ints, errors: Floats, rng: Rng) -> Floats:
    """Draw a quantity whose mean, spread and slopes on the (n, p) `quantities` differ between the `cells`."""
    count, p = cells.max() + 1, quantities.shape[1]
    usual = rng.lognormal(0, 0.7, (1, p)) * rng.choice([-1, 1, 1], (1, p))
    slopes = usual * (1 + rng.choice([0, 0.3, 1]) * rng.normal(size=(count, p)))
    means = rng.normal(0, rng.lognormal(0.4, 0.9), count)
    spreads = rng.lognormal(0, rng.choice([0, 0.3, 0.7]), count)
    return means[cells] + (quantities * slopes[cells]).sum(axis=1) + spreads[cells] * errors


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
