"""The effect of a cause with levels, by cross-fitted augmented inverse probability weighting.

The estimate is right if either the model of the outcome or the model of who gets which level is
(Robins, Rotnitzky and Zhao, 1994; Chernozhukov et al., 2018).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal, Self

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.effects.terms import Terms
from tactic.effects.total.learners import FOLDS, boosted_trees, features, folds, level_chances, ridge
from tactic.effects.total.regression import Estimates
from tactic.effects.total.sample import Sample

Population = Literal["all", "treated", "overlap"]
"""All rows, those with the second level, or those that could have had either level."""

_RARE, _RARE_RATIO = 0.025, 0.1
"""A row could hardly have had a level whose chance is below the first, and below this part of its share."""
_LEVEL_SCALE = 30.0
"""The cause's indicators are scaled by this, so that a penalty hardly shrinks its effect."""
_ROWS_FOR_OWN_SLOPES = 60
_REPEATED_CELLS, _MOST_REPEATS = 150_000, 8


@dataclass(frozen=True, eq=False)
class LevelModels:
    """Each row's expected outcome under each level, and its chance of each, from models of other rows.

    Level 0 is the one that the others are compared with.
    """

    levels: Ints
    """(n,): each row's level. Those that were not asked about are numbered last."""
    outcome: Floats
    expected: Floats
    """(n, levels)."""
    chances: Floats
    """(n, levels)."""

    @classmethod
    def fit(
        cls, sample: Sample, adjusted: Bools, values: Floats, repeats: int, rng: np.random.Generator
    ) -> Self:
        """Fit both models for the cause's `values`, and average over `repeats` random splits of the rows."""
        matches = sample.cause[:, None] == np.append(values, np.setdiff1d(sample.cause, values))
        levels = matches.argmax(axis=1)
        terms = sample.adjusting(adjusted)
        if not terms.straight.size:
            means = sample.outcome @ matches / matches.sum(axis=0)
            rows = (sample.n, 1)
            return cls(levels, sample.outcome, np.tile(means, rows), np.tile(matches.mean(axis=0), rows))
        # A level that was not asked about may be too rare to fill every fold.
        strata = np.where(np.bincount(levels)[levels] >= FOLDS, levels, 0)
        splits = [folds(strata, rng) for _ in range(repeats)]
        expected = np.zeros(matches.shape)
        for known, wanted in chain.from_iterable(splits):
            expected[wanted] += _expected_outcomes(terms, levels, sample.outcome, known, rng)[wanted]
        bounded = np.clip(expected / repeats, sample.outcome.min(), sample.outcome.max())
        return cls(levels, sample.outcome, bounded, level_chances(terms, levels, splits))

    def comparable_share(self, level: int, population: Population) -> float:
        """Return the share of a population's rows that could have had `level` as well as level 0."""
        if population == "treated":
            return float(self._possible(0)[self.levels == level].mean())
        return float((self._possible(0) & self._possible(level)).mean())

    def estimates(self, populations: Sequence[Population]) -> Estimates:
        """Compare each further level with level 0, in its population."""
        found = [self._compare(level, population) for level, population in enumerate(populations, 1)]
        return Estimates(*np.transpose(found))

    def _floor(self, level: int) -> float:
        return min(_RARE, _RARE_RATIO * float((self.levels == level).mean()))

    def _possible(self, level: int) -> Bools:
        return self.chances[:, level] >= self._floor(level)

    def _compare(self, level: int, population: Population) -> tuple[float, float]:
        members = np.ones(len(self.levels), dtype=bool)
        if population == "treated":
            members = self.levels == level
        elif population == "overlap":
            comparable = self._possible(0) & self._possible(level)
            if {0, level} <= set(self.levels[comparable].tolist()):
                members = comparable
        # The chance that a row like this one belongs to the population.
        belonging = self.chances[:, level] if population == "treated" else members
        differences = self.expected[:, level] - self.expected[:, 0]
        estimate = differences[members].mean()
        influence = members * (differences - estimate) / members.sum()
        for compared, sign in ((level, 1), (0, -1)):
            weights = (self.levels == compared).astype(np.float64)
            if population != "treated" or compared == 0:
                weights *= belonging / np.maximum(self.chances[:, compared], self._floor(compared))
            weights /= weights.sum()
            residuals = self.outcome - self.expected[:, compared]
            estimate += sign * (weights @ residuals)
            # A row with much weight pulls the mean towards itself, which would hide its own residual.
            influence += sign * weights * (residuals - weights @ residuals) / np.maximum(1 - weights, 0.5)
        return float(estimate), float(np.linalg.norm(influence))


def _expected_outcomes(
    terms: Terms, levels: Ints, outcome: Floats, known: Ints, rng: np.random.Generator
) -> Floats:
    """Predict the (n, levels) outcomes from the `known` rows, by ridge regression and then by trees.

    A level with enough rows gets slopes of its own, which are shrunk towards those of all rows. So where it
    has no rows, its outcome runs parallel to the others'.
    """
    joined, indicators = features(terms), np.eye(levels.max() + 1)

    def with_level(columns: Floats, level: int | Ints) -> Floats:
        return np.hstack([_LEVEL_SCALE * indicators[np.broadcast_to(level, len(columns))], columns])

    shared = ridge(with_level(joined, levels)[known], outcome[known])
    expected = np.column_stack([shared(with_level(joined, level)) for level in range(len(indicators))])
    for level in np.flatnonzero(np.bincount(levels[known]) >= _ROWS_FOR_OWN_SLOPES):
        own = known[levels[known] == level]
        expected[:, level] += ridge(joined[own], outcome[own] - expected[own, level])(joined)
    left = outcome[known] - expected[known, levels[known]]
    trees = boosted_trees(with_level(terms.straight, levels)[known], left, rng)
    return expected + np.column_stack(
        [trees(with_level(terms.straight, level)) for level in range(len(indicators))]
    )


def affordable_repeats(sample: Sample) -> int:
    """Return how often to split the rows. The luck of one split matters most in small tables."""
    return int(np.clip(_REPEATED_CELLS // (sample.n * len(sample.terms)), 1, _MOST_REPEATS))
