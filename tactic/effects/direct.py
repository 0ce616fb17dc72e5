"""The sign, strength and shape of each cause's effect, with the target's other causes held fixed.

Each subject and each environment has a mean of its own, so only what varies within them counts. A cause that
does not vary within them is measured between their means. In a series each cause acts at its lag, and the
target's own past, its trend and its seasons are held fixed too.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tactic.arrays import Floats, Ints
from tactic.effects.additive import FEWEST_ROWS, AdditiveFit, Basis, DirectEffect, Regressor, Units
from tactic.effects.labelled_levels import LabelledLevels
from tactic.effects.past import EarlierValues, Term
from tactic.tables.between import varies_only_between
from tactic.tables.contrasts import centred_within
from tactic.tables.table import Table
from tactic.tables.trends import time_basis, without

_MOST_LEVELS_IN_WORDS = 8
_COMPLETE_ROWS_PER_TERM = 10
_OWN_LAGS = (1, 2)
_ROWS_PER_OWN_LAG = 4
"""A lag of the target's own past costs every run rows, so it is used only in runs so many times as long."""
_CLOCKLIKE = 0.02
"""Trend and seasons are not held fixed if they leave less than this share of a cause, such as age."""


class DirectEffects:
    """Fits the regressions among the columns of one table, and remembers each."""

    def __init__(
        self, table: Table, levels: Sequence[LabelledLevels | None], lags: Ints | None = None
    ) -> None:
        """`lags` are the (d, d) delays of the edges, if the rows are a series."""
        self._table, self._levels, self._lags = table, levels, lags
        self._past = EarlierValues(table)
        self._usable = ~(table.missing | table.acted_on)
        self._units: dict[Units, Ints] = {}
        if table.environments is not None:
            self._units["environments"] = table.environments.of_row
        if table.subjects is not None:
            self._units["subjects"] = table.subjects
        self._between = {
            units: varies_only_between(table.values, of_row) for units, of_row in self._units.items()
        }
        self._bases: dict[tuple[int, int], Basis] = {}
        self._of_time: dict[int, Floats] = {}
        self._fits: dict[tuple[int, tuple[int, ...]], dict[int, DirectEffect]] = {}

    @property
    def allows_for_time(self) -> bool:
        """Whether trend and seasons are held fixed. A time without a unit may only count independent rows."""
        time = self._table.time
        return bool(self._lags is not None or self._table.serial or (time and time.unit))

    def of(self, target: int, causes: tuple[int, ...]) -> dict[int, DirectEffect]:
        """Regress `target` on all of `causes` together, and return the effect of each by its column."""
        if (target, causes) not in self._fits:
            bases = [self._basis(cause, self._lag(cause, target)) for cause in causes]
            scopes = [self._scope(cause, target) for cause in causes]
            fits = {
                units: self._fit_between(target, bases, units) if units else self._fit_within(target, bases)
                for units in set(scopes)
            }
            effects = self._fits[target, causes] = {}
            for place, (cause, units) in enumerate(zip(causes, scopes, strict=True)):
                fit = fits[units]
                effects[cause] = replace(fit.effect(place) if fit else DirectEffect(), between=units)
        return self._fits[target, causes]

    def _lag(self, cause: int, target: int) -> int:
        return 0 if self._lags is None else int(self._lags[cause, target])

    def _basis(self, column: int, lag: int) -> Basis:
        if (column, lag) not in self._bases:
            values = self._table.values[:, column]
            if lag:
                known, _ = self._past.narrowed(self._past.timeline.has_past(lag), [Term(column, lag)])
                values = np.where(known, values[self._past.earlier(lag)], np.nan)
            self._bases[column, lag] = Basis(values, self._levels[column])
        return self._bases[column, lag]

    def _scope(self, cause: int, target: int) -> Units | None:
        """Name the units between which an edge is measured, if one of its ends hardly varies within them."""
        return next((units for units, marks in self._between.items() if marks[cause] or marks[target]), None)

    def _fit_within(self, target: int, causes: list[Basis]) -> AdditiveFit | None:
        bases = [*causes, *self._own_past(target)]
        rows = self._rows(target, bases)
        if len(rows) < FEWEST_ROWS:
            return None
        of_row = self._units.get("subjects", self._units.get("environments"))
        groups = np.zeros(len(rows), dtype=int) if of_row is None else _pooled_singles(of_row[rows])
        terms, controls = [_term(basis, rows) for basis in bases], self._environments_beside_subjects(rows)
        if self.allows_for_time:
            of_time = self._trend_and_seasons(target)[rows]
            if not _follows_time(terms[: len(causes)], of_time, groups):
                controls = np.hstack([controls, of_time])
        return AdditiveFit(terms, controls, self._outcome(target, rows), self._levels[target], groups)

    def _fit_between(self, target: int, causes: list[Basis], units: Units) -> AdditiveFit | None:
        """Fit one row for each subject or environment: the mean of its rows."""
        rows = self._rows(target, causes)
        labels, unit = np.unique(self._units[units][rows], return_inverse=True)
        if len(labels) < FEWEST_ROWS:
            return None
        terms = [_averaged(_term(basis, rows), unit) for basis in causes]
        controls: Floats = np.empty((len(labels), 0))
        if units == "subjects":
            controls = _means(self._environments_beside_subjects(rows), unit)
        outcome, groups = _means(self._outcome(target, rows), unit), np.zeros(len(labels), dtype=int)
        return AdditiveFit(terms, controls, outcome, self._levels[target], groups)

    def _rows(self, target: int, bases: list[Basis]) -> Ints:
        """Choose rows whose target is seen and not acted on: those with every term, if they are enough."""
        usable = self._usable[:, target]
        complete = np.logical_and.reduce([usable, *(basis.seen for basis in bases)])
        enough = len(bases) == 1 or complete.sum() >= _COMPLETE_ROWS_PER_TERM * len(bases)
        return np.flatnonzero(complete if enough else usable)

    def _outcome(self, target: int, rows: Ints) -> Floats:
        column, levels = self._table.values[rows, target], self._levels[target]
        return levels.indicators(column) if levels else column[:, None]

    def _own_past(self, target: int) -> list[Basis]:
        if self._lags is None:
            return []
        longest = self._past.timeline.run_length / _ROWS_PER_OWN_LAG
        return [self._basis(target, lag) for lag in _OWN_LAGS if lag <= longest]

    def _trend_and_seasons(self, target: int) -> Floats:
        if target not in self._of_time:
            line = self._basis(target, 0).design[:, :1]
            self._of_time[target] = time_basis(line, self._past.timeline)
        return self._of_time[target]

    def _environments_beside_subjects(self, rows: Ints) -> Floats:
        """Where the subjects are the groups, give the environments an indicator each. Otherwise give none."""
        if len(self._units) < 2:
            return np.empty((len(rows), 0))
        of_row = self._units["environments"][rows]
        return (of_row[:, None] == np.unique(of_row)).astype(np.float64)


def _term(basis: Basis, rows: Ints) -> Regressor:
    if len(rows) == len(basis.column):
        return Regressor(basis, basis.design, basis.column)
    return Regressor(basis, basis.design[rows], basis.column[rows])


def _averaged(term: Regressor, unit: Ints) -> Regressor:
    """Replace the rows of each unit by their mean."""
    return Regressor(term.basis, _means(term.design, unit), _means(term.values[:, None], unit)[:, 0])


def _means(values: Floats, unit: Ints) -> Floats:
    """Average (rows, k) `values` within each unit, skipping gaps."""
    return pd.DataFrame(values, copy=False).groupby(unit).mean().to_numpy()


def _pooled_singles(unit: Ints) -> Ints:
    """Number the units from 0. Those of one row are pooled, since their own mean would hide everything."""
    return np.unique(np.where(np.bincount(unit)[unit] > 1, unit, -1), return_inverse=True)[1]


def _follows_time(causes: Sequence[Regressor], of_time: Floats, groups: Ints) -> bool:
    """Say whether one of `causes` varies within the groups, but only as the regressors `of_time` do."""
    lines = centred_within(np.column_stack([term.design[:, 0] for term in causes]), groups)
    lines = lines[:, lines.var(axis=0) > 1e-12]
    left = without(centred_within(of_time, groups), lines)
    return bool((left.var(axis=0) < _CLOCKLIKE * lines.var(axis=0)).any())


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
