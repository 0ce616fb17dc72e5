"""A smooth additive regression of one column on others, and what it says of each one's effect.

A target with levels is regressed as one indicator for each level, so its curves are the levels' shares.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.effects.labelled_levels import LabelledLevels
from tactic.tables.contrasts import centred_within

Sign: TypeAlias = Literal["positive", "negative", "mixed", "categorical", "none"]
Units: TypeAlias = Literal["subjects", "environments"]

FEWEST_ROWS = 3
_BUMPS = 7
_PENALTIES = np.array([1e8, 30.0, 3.0, 0.3, 0.03])
_GRID_POINTS = 41
_TAIL = 0.01
"""The share of rows at either end over which no curve is drawn or judged."""
_CENTRE_QUANTILES = np.linspace(0.03, 0.97, _BUMPS)
_BULK_QUANTILES = np.linspace(0.025, 0.975, _GRID_POINTS)


@dataclass(frozen=True, eq=False)
class DirectEffect:
    """What one cause does to its target while the target's other causes are held fixed.

    The defaults describe a cause that is hardly ever seen together with its target.
    """

    sign: Sign = "none"
    strength: float = 0.0
    """The standard deviation of the cause's term, over that of the target."""
    slope: float | None = None
    """The straight line through the cause's term, in the table's units. None beyond two levels."""
    grid: Floats = field(default_factory=lambda: np.empty(0))
    curves: Floats = field(default_factory=lambda: np.empty((0, 1)))
    """(grid, 1): the target when its other causes are at their average; or (grid, levels): their shares."""
    causes: Floats = field(default_factory=lambda: np.empty(0))
    """The cause, at its lag, in each row that shows the effect."""
    adjusted: Floats = field(default_factory=lambda: np.empty(0))
    """The target in those rows, less the terms of all that is held fixed."""
    between: Units | None = None
    """If the effect was measured between subjects or environments, then each row is the mean of one."""


class Basis:
    """A cause as columns of a regression: an indicator for each level, or a straight line and bumps.

    The bumps lie at the column's quantiles, and a penalty can flatten them. A missing cell gets the average.
    """

    def __init__(self, column: Floats, levels: LabelledLevels | None) -> None:
        self.column, self.levels, self.seen = column, levels, ~np.isnan(column)
        self.has_slope = levels is None or len(levels.values) == 2
        ascending = np.sort(column[self.seen]) if self.seen.any() else np.zeros(1)
        self._mean, self._spread = ascending.mean(), ascending.std() or 1.0
        ranks, last = np.arange(len(ascending)), len(ascending) - 1
        centres = np.unique(ascending[(_CENTRE_QUANTILES * last).round().astype(int)])
        self._centres = centres if len(centres) > 2 else centres[:0]
        self._widths = np.gradient(centres) * 1.2 if len(centres) > 2 else centres[:0]

        low, high = np.interp([_TAIL * last, (1 - _TAIL) * last], ranks, ascending)
        low, high = (low, high) if low < high else ascending[[0, -1]]
        self.grid = np.linspace(low, high, _GRID_POINTS) if levels is None else levels.values
        places = _BULK_QUANTILES * last
        bulk = np.interp(places if self.has_slope else places.round(), ranks, ascending)
        self.on_grid, self.on_bulk = self._at(self.grid), self._at(bulk if bulk[0] < bulk[-1] else self.grid)

        self.design = self._at(column)
        if not self.seen.all():
            self.design[~self.seen] = self._at(ascending).mean(axis=0)
        self.penalised = (np.arange(self.design.shape[1]) > 0) & self.has_slope

    def _at(self, points: Floats) -> Floats:
        if self.levels and not self.has_slope:
            return self.levels.indicators(points)
        distances = ((points - self._centres[:, None]) / self._widths[:, None]).clip(-30, 30)
        return np.vstack([(points - self._mean) / self._spread, np.exp(-0.5 * np.square(distances))]).T


class Regressor(NamedTuple):
    """A basis in the rows of one regression."""

    basis: Basis
    design: Floats
    """(rows, the basis's columns)."""
    values: Floats
    """(rows,): the column itself, which is NaN in a gap."""


class AdditiveFit:
    """One target's regression on some terms, in which each group of rows has a mean of its own."""

    def __init__(
        self,
        terms: Sequence[Regressor],
        controls: Floats,
        outcome: Floats,
        levels: LabelledLevels | None,
        groups: Ints,
    ) -> None:
        """Fit `outcome`, which is (rows, 1) or has an indicator for each of the target's `levels`.

        `controls` are (rows, k) further regressors, whose effects are not described.
        """
        self._terms, self._groups, self._levels, self._mean = terms, groups, levels, outcome.mean(axis=0)
        outcome = centred_within(outcome, groups)
        weights, residuals, freedom = _ridge(
            centred_within(np.hstack([*(term.design for term in terms), controls]), groups),
            outcome,
            np.concatenate(
                [*(term.basis.penalised for term in terms), np.zeros(controls.shape[1], dtype=bool)]
            ),
            groups.max() + 1,
        )
        self._weights = np.split(weights, np.cumsum([term.design.shape[1] for term in terms]))
        # Multiplying by these turns the outcome's columns back into the target's values.
        self._values = levels.values if levels else np.ones(1)
        self._residuals = residuals @ self._values
        self._variance, self._share_variance = self._variances(outcome)
        # A fit that leaves hardly any freedom says nothing about the noise, so nothing is beyond chance.
        self._noise, self._share_noise = (
            variance * len(outcome) / freedom if freedom >= FEWEST_ROWS else np.inf
            for variance in self._variances(residuals)
        )

    def _variances(self, deviations: Floats) -> tuple[float, float]:
        """Give the variance of (rows, outcomes) as values of the target, and summed over its levels."""
        values = deviations @ self._values
        return float(values @ values) / len(values), float(np.vdot(deviations, deviations)) / len(values)

    def effect(self, place: int) -> DirectEffect:
        """Describe the effect of the term at this place among the terms."""
        (basis, design, cause), weights = self._terms[place], self._weights[place]
        seen = ~np.isnan(cause)
        cause, groups, terms = cause[seen], self._groups[seen], (design @ weights)[seen]
        if (rows := len(cause)) < FEWEST_ROWS:
            return DirectEffect()
        offset, within = terms.mean(axis=0), centred_within(terms, groups)
        explained, shares_explained = self._variances(within)

        ordered = self._levels is None or self._levels.ordered
        degrees, shares = 1 if basis.has_slope else len(basis.grid) - 1, max(len(self._values) - 1, 1)
        moves = ordered and _beyond_chance(explained, self._noise / rows, degrees, self._variance)
        differs = moves or _beyond_chance(
            shares_explained, self._share_noise / shares / rows, degrees * shares, self._share_variance
        )
        sign: Sign = "mixed" if differs else "none"
        if differs and not (ordered and (basis.levels is None or basis.levels.ordered)):
            sign = "categorical"
        elif moves:
            sign = _sign(basis.on_bulk @ weights @ self._values)

        part, whole = (explained, self._variance) if ordered else (shares_explained, self._share_variance)
        deviations = centred_within(cause[:, None], groups)[:, 0]
        slope = float(within @ self._values @ deviations / (deviations @ deviations or np.inf))
        shown = slice(None) if basis.has_slope else (design[seen] > 0).any(axis=0)
        curves = (self._mean + basis.on_grid @ weights - offset)[shown]
        if self._levels:
            curves = curves.clip(0) / curves.clip(0).sum(axis=1, keepdims=True)
        return DirectEffect(
            sign,
            strength=float(np.sqrt(part / (whole or np.inf))),
            slope=slope if basis.has_slope and len(self._values) <= 2 else None,
            grid=basis.grid[shown],
            curves=curves,
            causes=cause,
            adjusted=(self._mean + terms - offset) @ self._values + self._residuals[seen],
        )


def _ridge(design: Floats, outcome: Floats, penalised: Bools, means: int) -> tuple[Floats, Floats, float]:
    """Return the weights, the residuals and their degrees of freedom, at the penalty that GCV prefers."""
    rows, gram = len(design), design.T @ design
    penalties = np.where(penalised, _PENALTIES[:, None], 1e-9 * rows)
    inverses = np.linalg.inv(gram + penalties[:, None] * np.eye(len(gram)))
    moments = design.T @ outcome
    weights = inverses @ moments
    errors = np.vdot(outcome, outcome) + (weights * (gram @ weights - 2 * moments)).sum(axis=(1, 2))
    used = (inverses * gram).sum(axis=(1, 2))
    # Counting each degree of freedom 1.4 times is the usual guard against curves that wiggle.
    spare = rows - means - 1.4 * used
    best = np.where(spare > 1, errors.clip(0) / spare.clip(1) ** 2, np.inf).argmin()
    return weights[best], outcome - design @ weights[best], rows - means - used[best]


def _beyond_chance(explained: float, error: float, degrees: int, variance: float) -> bool:
    """Test a term's variance at about 5%: by chance it is `error` times a chi-square with `degrees`."""
    return bool(explained > max((degrees + 3 * degrees**0.5) * error, 1e-12 * variance))


def _sign(curve: Floats) -> Sign:
    """Call a curve positive if it rises at least three times as far as it falls."""
    steps = np.diff(curve)
    rise, fall = steps[steps > 0].sum(), -steps[steps < 0].sum()
    return "positive" if rise >= 3 * fall else "negative" if fall >= 3 * rise else "mixed"
