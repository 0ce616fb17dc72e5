"""Plain regressions of the outcome on the cause, which the other estimators build on."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from tactic.arrays import Bools, Floats, Ints
from tactic.effects.terms import Spline
from tactic.effects.total.sample import Sample

VAGUE = 0.05
"""A ridge penalty that matters only for a term about which the rows say nothing."""
CURVE_PENALTY = 10.0


class Estimates(NamedTuple):
    """The change in the mean outcome at each of some values of the cause, with its standard error."""

    values: Floats
    errors: Floats


@dataclass(frozen=True, eq=False)
class CauseTerms:
    """The cause's terms in each row, and how they change from the starting value to each value asked for."""

    rows: Floats
    """(n, k)."""
    changes: Floats
    """(values, k)."""

    @classmethod
    def by_level(cls, cause: Floats, start: float, values: Floats) -> Self:
        """Give each level but `start` an indicator."""
        levels = np.setdiff1d(cause, [start])
        return cls(1.0 * (cause[:, None] == levels), 1.0 * (values[:, None] == levels))

    @classmethod
    def by_curve(cls, cause: Floats, start: float, values: Floats) -> Self:
        """Use a spline, with more knots for more rows."""
        spline = Spline.of(cause, 3 + int(np.searchsorted([80, 250, 1500, 10_000], len(cause))))
        return cls(spline(cause), spline(values) - spline(np.array([start])))

    def estimates(self, weights: Floats, covariance: Floats) -> Estimates:
        """Read the changes off a regression whose first terms are these."""
        k = self.rows.shape[1]
        variances = ((self.changes @ covariance[:k, :k]) * self.changes).sum(axis=1)
        return Estimates(self.changes @ weights[:k], np.sqrt(np.maximum(variances, 0)))


def robust_ridge(
    terms: Floats, outcome: Floats, penalties: Floats | float = VAGUE, units: Ints | None = None
) -> tuple[Floats, Floats]:
    """Return the weights of a ridge regression with an intercept, and their covariance.

    The covariance allows for noise of unequal spread, and for the bias that the penalties bring. With the
    (n,) rising `units`, it also allows for any dependence within each of those.
    """
    terms, outcome = terms - terms.mean(axis=0), outcome - outcome.mean()
    prior = np.diag(np.broadcast_to(penalties, terms.shape[1]))
    inverse = np.linalg.inv(terms.T @ terms + prior)
    influence = terms @ inverse
    weights = influence.T @ outcome
    if units is not None:
        residuals, starts = outcome - terms @ weights, np.flatnonzero(np.diff(units, prepend=-1))
        # A unit that decides much of a weight pulls the fit towards itself, which would hide its own error.
        unfitted = np.maximum(1 - np.add.reduceat(influence * terms, starts), 0.05)
        errors = np.add.reduceat(influence * residuals[:, None], starts) / np.sqrt(unfitted)
        inflation = len(terms) / max(len(terms) - (influence * terms).sum(), len(terms) / 4)
        return weights, inflation * errors.T @ errors + residuals.var() * inverse @ prior @ inverse
    unfitted = np.maximum(1 - 1 / len(terms) - (influence * terms).sum(axis=1), 0.05)
    squares = (outcome - terms @ weights) ** 2 / unfitted
    return weights, (influence.T * squares) @ influence + squares.mean() * inverse @ prior @ inverse


def unadjusted(sample: Sample, cause: CauseTerms) -> Estimates:
    """Return the differences in the mean outcome, with no column held fixed."""
    units = None if sample.background is None else sample.background.units
    return cause.estimates(*robust_ridge(cause.rows, sample.outcome, 1e-9, units))


class AdditiveFits:
    """Additive regressions for any set of adjusted columns, each a small solve from one Gram matrix."""

    def __init__(self, sample: Sample, cause: CauseTerms) -> None:
        always = [cause.rows, sample.environments.straight]
        blocks = [*always, *(block for terms in sample.terms for block in terms)]
        widths = [block.shape[1] for block in blocks]
        self._owner = np.repeat([-1, -1, *np.arange(len(sample.terms)).repeat(2)], widths)
        penalties = np.repeat([VAGUE, VAGUE, *[VAGUE, CURVE_PENALTY] * len(sample.terms)], widths)
        terms, outcome, self._free = np.hstack(blocks), sample.outcome, sample.n - 1
        terms -= terms.mean(axis=0)
        if (background := sample.background) is not None:
            terms, outcome = background.remove(terms), background.remove(outcome[:, None])[:, 0]
            self._free = sample.n - background.rank
        self._gram, self._moments = terms.T @ terms + np.diag(penalties), terms.T @ outcome
        self._cause, self._squares = cause, outcome @ outcome

    def degrees_of_freedom(self, adjusted: Bools) -> float:
        """Count the rows that are left to measure the noise."""
        return max(self._free - len(self._terms(adjusted)), (self._free + 1) / 4)

    def __call__(self, adjusted: Bools) -> Estimates:
        """Estimate the changes with the marked columns held fixed."""
        used = self._terms(adjusted)
        factor = cho_factor(self._gram[np.ix_(used, used)], check_finite=False)
        solved = cho_solve(factor, np.column_stack([self._moments[used], np.eye(len(used), self._k)]))
        noise = max(self._squares - self._moments[used] @ solved[:, 0], 1e-9) / self.degrees_of_freedom(
            adjusted
        )
        return self._cause.estimates(solved[:, 0], noise * solved[:, 1:])

    @property
    def _k(self) -> int:
        return self._cause.rows.shape[1]

    def _terms(self, adjusted: Bools) -> np.ndarray:
        return np.flatnonzero((self._owner < 0) | adjusted[self._owner])
