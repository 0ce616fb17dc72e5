"""The sign, strength and shape of each cause's effect, from a smooth additive regression on all of them."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from tactic.arrays import Floats
from tactic.tables.table import standardise

Sign: TypeAlias = Literal["positive", "negative", "mixed", "none"]

_BUMPS = 7
_PENALTIES = (1e8, 30.0, 3.0, 0.3, 0.03)
_GRID_POINTS = 41
_TAIL = 0.01
"""The share of rows at either end over which no curve is drawn or judged."""


@dataclass(frozen=True, eq=False)
class Effect:
    sign: Sign
    strength: float
    """The standard deviation of the cause's term, over that of the target."""
    slope: float
    """The straight line through the cause's term, in the target's units per unit of the cause."""
    grid: Floats
    curve: Floats
    """The target at each `grid` value of the cause, when its other causes are at their average."""
    adjusted: Floats
    """(n,): the target, less the terms of its other causes."""


class _Basis:
    """A column as a straight line, plus bumps at its quantiles that a penalty can flatten."""

    def __init__(self, column: Floats) -> None:
        self.mean, self.spread = column.mean(), column.std() or 1.0
        low, high = np.quantile(column, [_TAIL, 1 - _TAIL])
        low, high = (low, high) if low < high else (column.min(), column.max())
        self.grid = np.linspace(low, high, _GRID_POINTS)
        self.quantiles = np.quantile(column, np.linspace(0.025, 0.975, _GRID_POINTS))
        if self.quantiles[0] == self.quantiles[-1]:
            self.quantiles = self.grid
        centres = np.unique(np.quantile(column, np.linspace(0.03, 0.97, _BUMPS), method="nearest"))
        self.centres = centres if len(centres) > 2 else centres[:0]
        self.widths = np.gradient(centres) * 1.2 if len(centres) > 2 else centres[:0]
        self.offsets = np.zeros(1 + len(self.centres))
        self.offsets = self.at(column).mean(axis=0)
        self.design = self.at(column)

    def at(self, points: Floats) -> Floats:
        bumps = np.exp(-0.5 * np.square(((points[:, None] - self.centres) / self.widths).clip(-30, 30)))
        return np.column_stack([(points - self.mean) / self.spread, bumps]) - self.offsets


class Effects:
    """The regressions among the columns of one (n, d) array."""

    def __init__(self, values: Floats) -> None:
        self._values = values
        self._bases: dict[int, _Basis] = {}
        self._fits: dict[tuple[int, tuple[int, ...]], dict[int, Effect]] = {}

    def of(self, target: int, causes: tuple[int, ...]) -> dict[int, Effect]:
        if (target, causes) not in self._fits:
            for cause in set(causes) - set(self._bases):
                self._bases[cause] = _Basis(self._values[:, cause])
            self._fits[target, causes] = self._fit(target, causes)
        return self._fits[target, causes]

    def _fit(self, target: int, causes: tuple[int, ...]) -> dict[int, Effect]:
        outcome = self._values[:, target]
        mean, spread = outcome.mean(), outcome.std()
        scaled = standardise(outcome[:, None])[:, 0]
        bases = [self._bases[cause] for cause in causes]
        sizes = [basis.design.shape[1] for basis in bases]
        design = np.hstack([basis.design for basis in bases])
        weights = _ridge(design, scaled, np.concatenate([np.arange(size) > 0 for size in sizes]))
        residuals = scaled - design @ weights
        # A term this small is what chance alone gives a column that has no effect.
        noise_level = max(2 * residuals.std() / np.sqrt(len(residuals)), 1e-6)
        effects = {}
        for cause, basis, own in zip(causes, bases, np.split(weights, np.cumsum(sizes)[:-1]), strict=True):
            term = basis.design @ own
            effects[cause] = Effect(
                sign=_sign(basis.at(basis.quantiles) @ own) if term.std() >= noise_level else "none",
                strength=float(term.std()),
                slope=float(np.mean(term * basis.design[:, 0]) * spread / basis.spread),
                grid=basis.grid,
                curve=mean + spread * (basis.at(basis.grid) @ own),
                adjusted=mean + spread * (term + residuals),
            )
        return effects


def _ridge(design: Floats, outcome: Floats, penalised: np.ndarray) -> Floats:
    """The weights under the penalty that generalised cross-validation prefers."""
    rows, gram, moments = len(design), design.T @ design, design.T @ outcome
    fits = []
    for penalty in _PENALTIES:
        inverse = np.linalg.inv(gram + np.diag(np.where(penalised, penalty, 1e-9 * rows)))
        weights = inverse @ moments
        # Counting each degree of freedom 1.4 times is the usual guard against curves that wiggle.
        spare = rows - 1 - 1.4 * np.sum(inverse * gram)
        error = np.square(outcome - design @ weights).sum()
        fits.append((error / spare**2 if spare > 1 else np.inf, weights))
    return min(fits, key=lambda fit: fit[0])[1]


def _sign(curve: Floats) -> Sign:
    """Positive if the curve rises at least three times as far as it falls."""
    steps = np.diff(curve)
    rise, fall = steps[steps > 0].sum(), -steps[steps < 0].sum()
    return "positive" if rise >= 3 * fall else "negative" if fall >= 3 * rise else "mixed"
