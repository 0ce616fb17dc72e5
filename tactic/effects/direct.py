"""The sign, strength and shape of each cause's effect, from a smooth additive regression on all of them.

A target with levels is regressed as one indicator for each level, so its curves are the levels' shares.
Each environment has a mean of its own, so only what varies within environments counts.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.effects.labelled_levels import LabelledLevels
from tactic.tables.table import Table

Sign: TypeAlias = Literal["positive", "negative", "mixed", "categorical", "none"]

_BUMPS = 7
_PENALTIES = np.array([1e8, 30.0, 3.0, 0.3, 0.03])
_GRID_POINTS = 41
_TAIL = 0.01
"""The share of rows at either end over which no curve is drawn or judged."""
_CENTRE_QUANTILES = np.linspace(0.03, 0.97, _BUMPS)
_BULK_QUANTILES = np.linspace(0.025, 0.975, _GRID_POINTS)
_FEWEST_ROWS = 3
_MOST_LEVELS_IN_WORDS = 8
_COMPLETE_ROWS_PER_CAUSE = 10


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
    rows: Ints = field(default_factory=lambda: np.empty(0, dtype=int))
    """The rows that show the effect."""
    adjusted: Floats = field(default_factory=lambda: np.empty(0))
    """The target in those rows, less the terms of its other causes and of the environment."""


class _Basis:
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


class DirectEffects:
    """Fits the regressions among the columns of one table, and remembers each."""

    def __init__(self, table: Table, levels: Sequence[LabelledLevels | None]) -> None:
        self._table, self._levels = table, levels
        self._usable = ~(table.missing | table.acted_on)
        self._bases: dict[int, _Basis] = {}
        self._fits: dict[tuple[int, tuple[int, ...]], dict[int, DirectEffect]] = {}

    def of(self, target: int, causes: tuple[int, ...]) -> dict[int, DirectEffect]:
        """Regress `target` on all of `causes` together, and return the effect of each by its column."""
        if (target, causes) not in self._fits:
            for cause in set(causes) - self._bases.keys():
                self._bases[cause] = _Basis(self._table.values[:, cause], self._levels[cause])
            effects = self._fit(target, [self._bases[cause] for cause in causes])
            self._fits[target, causes] = dict(zip(causes, effects, strict=True))
        return self._fits[target, causes]

    def _rows(self, target: int, bases: list[_Basis]) -> Ints:
        """Choose rows whose target is seen and not acted on: those with every cause, if they are enough."""
        usable = self._usable[:, target]
        complete = np.logical_and.reduce([usable, *(basis.seen for basis in bases)])
        enough = len(bases) == 1 or complete.sum() >= _COMPLETE_ROWS_PER_CAUSE * len(bases)
        return np.flatnonzero(complete if enough else usable)

    def _groups(self, rows: Ints) -> Ints:
        """Number the environments of `rows`. Those of one row are pooled: their own mean would hide all."""
        if self._table.environments is None:
            return np.zeros(len(rows), dtype=int)
        of_row = self._table.environments.of_row[rows]
        return np.unique(np.where(np.bincount(of_row)[of_row] > 1, of_row, -1), return_inverse=True)[1]

    def _fit(self, target: int, bases: list[_Basis]) -> list[DirectEffect]:
        rows, levels = self._rows(target, bases), self._levels[target]
        if len(rows) < _FEWEST_ROWS:
            return [DirectEffect()] * len(bases)
        column, groups = self._table.values[rows, target], self._groups(rows)
        outcome = levels.indicators(column) if levels else column[:, None]
        designs = [basis.design if len(rows) == self._table.n else basis.design[rows] for basis in bases]
        weights, residuals, freedom = _ridge(
            _centred(np.hstack(designs), groups),
            _centred(outcome, groups),
            np.concatenate([basis.penalised for basis in bases]),
            groups.max() + 1,
        )
        fit = _Fit(rows, groups, levels, outcome, residuals, freedom)
        parts = np.split(weights, np.cumsum([design.shape[1] for design in designs])[:-1])
        return [fit.effect(*cause) for cause in zip(bases, designs, parts, strict=True)]


class _Fit:
    """One target's regression, from which each cause's effect is read."""

    def __init__(
        self,
        rows: Ints,
        groups: Ints,
        levels: LabelledLevels | None,
        outcome: Floats,
        residuals: Floats,
        freedom: float,
    ) -> None:
        self.rows, self.groups, self.levels, self.mean = rows, groups, levels, outcome.mean(axis=0)
        # Multiplying by these turns the outcome's columns back into the target's values.
        self.values = levels.values if levels else np.ones(1)
        self.residuals = residuals @ self.values
        self.variance, self.share_variance = self._variances(_centred(outcome, groups))
        # A fit that leaves hardly any freedom says nothing about the noise, so nothing is beyond chance.
        self.noise, self.share_noise = (
            variance * len(rows) / freedom if freedom >= _FEWEST_ROWS else np.inf
            for variance in self._variances(residuals)
        )

    def _variances(self, centred: Floats) -> tuple[float, float]:
        """Give the variance of (rows, outcomes) as values of the target, and summed over its levels."""
        values = centred @ self.values
        return float(values @ values) / len(values), float(np.vdot(centred, centred)) / len(values)

    def effect(self, basis: _Basis, design: Floats, weights: Floats) -> DirectEffect:
        seen = basis.seen[self.rows]
        rows, groups, terms = self.rows[seen], self.groups[seen], (design @ weights)[seen]
        if len(rows) < _FEWEST_ROWS:
            return DirectEffect()
        offset, cause = terms.mean(axis=0), basis.column[rows]
        within = _centred(terms, groups)
        explained, shares_explained = self._variances(within)

        ordered = self.levels is None or self.levels.ordered
        degrees, shares = 1 if basis.has_slope else len(basis.grid) - 1, max(len(self.values) - 1, 1)
        moves = ordered and _beyond_chance(explained, self.noise / len(rows), degrees, self.variance)
        differs = moves or _beyond_chance(
            shares_explained, self.share_noise / shares / len(rows), degrees * shares, self.share_variance
        )
        sign: Sign = "mixed" if differs else "none"
        if differs and not (ordered and (basis.levels is None or basis.levels.ordered)):
            sign = "categorical"
        elif moves:
            sign = _sign(basis.on_bulk @ weights @ self.values)

        part, whole = (explained, self.variance) if ordered else (shares_explained, self.share_variance)
        centred = _centred(cause[:, None], groups)[:, 0]
        slope = float(within @ self.values @ centred / (centred @ centred or np.inf))
        shown = basis.levels.indicators(cause).any(axis=0) if basis.levels else slice(None)
        curves = (self.mean + basis.on_grid @ weights - offset)[shown]
        if self.levels:
            curves = curves.clip(0) / curves.clip(0).sum(axis=1, keepdims=True)
        return DirectEffect(
            sign,
            strength=float(np.sqrt(part / (whole or np.inf))),
            slope=slope if basis.has_slope and len(self.values) <= 2 else None,
            grid=basis.grid[shown],
            curves=curves,
            rows=rows,
            adjusted=(self.mean + terms - offset) @ self.values + self.residuals[seen],
        )


def _centred(values: Floats, groups: Ints) -> Floats:
    """Subtract from each row of `values` the mean of its group."""
    if not groups.any():
        return values - values.mean(axis=0)
    sums = np.column_stack([np.bincount(groups, column) for column in values.T])
    return values - (sums / np.bincount(groups).clip(1)[:, None])[groups]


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


def describe_levels(
    effect: DirectEffect, cause: LabelledLevels | None, target: LabelledLevels | None
) -> str | None:
    """Give the target's mean, or the share of its level that changes most, at each level of the cause.

    For a cause with many levels or none, give only the lowest and the highest.
    """
    if not (cause or target) or not len(effect.grid):
        return None
    level = np.ptp(effect.curves, axis=0).argmax() if effect.curves.shape[1] > 2 else -1
    curve = effect.curves[:, level]
    places = (
        [cause.labels[int(i)] for i in cause.places(effect.grid)]
        if cause
        else [f"{x:.4g}" for x in effect.grid]
    )
    few = len(places) <= _MOST_LEVELS_IN_WORDS
    what, style = (f"share of {target.labels[level]}", ".0%") if target else ("mean", ".4g")
    points = [f"{y:{style}} at {place}" for y, place in zip(curve, places, strict=True)]
    return f"{what}: " + (
        ", ".join(points) if few else f"from {points[curve.argmin()]} to {points[curve.argmax()]}"
    )
