"""The dose-response curve of a cause that is a number.

The cause and the outcome are first predicted from the adjusted columns, by models of other rows. The
outcome is then regressed on a spline of the cause, both predictions, the columns themselves and their
products with the cause, and that regression is averaged over the rows. As in a partially linear model
(Robinson, 1988), confounding is removed if either prediction catches it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.linear_model import RidgeCV

from tactic.arrays import Bools, Floats
from tactic.effects.terms import products, terms_of
from tactic.effects.total.learners import PENALTIES, boosted_trees, features, folds, ridge
from tactic.effects.total.regression import VAGUE, CauseTerms, Estimates, robust_ridge, unadjusted
from tactic.effects.total.sample import Sample
from tactic.tables.table import standardise

_FEW_TERMS = 25
"""Up to this many straight terms, the cause also meets the columns' curves in products."""


@dataclass(frozen=True, eq=False)
class DoseResponse:
    """A curve, with what is needed to judge its overlap."""

    estimates: Estimates
    cause: Floats
    expected_cause: Floats
    """(n,): what the adjusted columns predict of the cause."""

    @classmethod
    def fit(cls, sample: Sample, adjusted: Bools, cause: CauseTerms, rng: np.random.Generator) -> Self:
        """Estimate the curve at the values for which `cause` was made."""
        terms = sample.adjusting(adjusted)
        if not terms.straight.size:
            return cls(unadjusted(sample, cause), sample.cause, np.full(sample.n, sample.cause.mean()))
        joined, line = features(terms), cause.rows[:, :1]
        predicted = np.zeros((sample.n, 2))
        for known, wanted in folds(np.zeros(sample.n, dtype=int), rng):
            for end, target in enumerate((standardise(sample.cause[:, None])[:, 0], sample.outcome)):
                smooth = ridge(joined[known], target[known])(joined)
                trees = boosted_trees(terms.straight[known], (target - smooth)[known], rng)
                predicted[wanted, end] = smooth[wanted] + trees(terms.straight[wanted])
        free = np.hstack([cause.rows, predicted, terms.straight])
        summaries = (
            features(terms_of(predicted[:, 0], False, 4)),
            features(terms_of(predicted[:, 1], False, 4)),
        )
        few = terms.straight.shape[1] <= _FEW_TERMS
        modifiers = np.hstack([*summaries, joined if few else terms.straight])
        shrunk = np.hstack([products(line, modifiers), *summaries, joined[:, terms.straight.shape[1] :]])
        penalty = _best_penalty(free, shrunk, sample.outcome)
        penalties = np.repeat([VAGUE, penalty], [free.shape[1], shrunk.shape[1]])
        weights, covariance = robust_ridge(np.hstack([free, shrunk]), sample.outcome, penalties)
        # The modifiers have mean 0, so their products drop out of the average, and only add to its variance.
        values, errors = cause.estimates(weights, covariance)
        slopes = modifiers @ weights[free.shape[1] :][: modifiers.shape[1]]
        errors = np.hypot(errors, cause.changes[:, 0] * slopes.std() / np.sqrt(sample.n))
        expected = sample.cause.mean() + sample.cause.std() * predicted[:, 0]
        return cls(Estimates(values, errors), sample.cause, expected)

    def comparable_share(self, start: float, end: float) -> float:
        """Return the share of rows that could have had both values, given their adjusted columns."""
        surprises = self.cause - self.expected_cause
        low, high = self.expected_cause + surprises.min(), self.expected_cause + surprises.max()
        observed = np.clip([start, end], self.cause.min(), self.cause.max())
        slack = 1e-9 * np.ptp(self.cause)
        return float(((low <= observed.min() + slack) & (observed.max() - slack <= high)).mean())


def _best_penalty(free: Floats, shrunk: Floats, outcome: Floats) -> float:
    """Choose the penalty of the `shrunk` terms by leaving out one row at a time."""
    free, rest = free - free.mean(axis=0), np.column_stack([outcome, shrunk])
    rest = rest - free @ np.linalg.solve(free.T @ free + VAGUE * np.eye(free.shape[1]), free.T @ rest)
    return float(RidgeCV(PENALTIES[2:]).fit(rest[:, 1:], rest[:, 0]).alpha_)
